using System.Collections.Generic;

namespace Hitstop
{
    /// <summary>The picks, names and labels of a match. Other machines wrote some of them: show them as text.</summary>
    public sealed class Lineup
    {
        internal unsafe Lineup(Native.Lineup lineup)
        {
            var labels = new Dictionary<string, string>();
            for (nuint i = 0; i < lineup.LabelCount; i++)
            {
                labels[Native.Text(lineup.Labels[i].Name)] = Native.Text(lineup.Labels[i].Value);
            }
            (Seed, Labels) = (lineup.Seed, labels);
            Picks = Native.Texts(lineup.Picks, lineup.PlayerCount);
            Names = Native.Texts(lineup.Names, lineup.PlayerCount);
        }

        /// <summary>The seed, or 0 until the match has started.</summary>
        public ulong Seed { get; }

        /// <summary>One for each player. An empty one is the game's default.</summary>
        public IReadOnlyList<string> Picks { get; }

        /// <summary>One for each player, which may be empty.</summary>
        public IReadOnlyList<string> Names { get; }

        /// <summary>Every machine's labels.</summary>
        public IReadOnlyDictionary<string, string> Labels { get; }
    }
}
