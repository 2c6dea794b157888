using System;
using System.Collections.Generic;

namespace Hitstop
{
    /// <summary>How to start a match. Null takes Hitstop's default.</summary>
    public sealed class Options
    {
        /// <summary>Seeds every random draw. Online, that of player 0's machine counts.</summary>
        public ulong Seed { get; set; }

        /// <summary>Each player's character, or team such as <c>ember+briar</c>. Online, each machine picks for its own players.</summary>
        public IList<string> Picks { get; set; } = new List<string>();

        /// <summary>Each player's name in the replay.</summary>
        public IList<string> Names { get; set; } = new List<string>();

        /// <summary>Settings that the game defines.</summary>
        public IDictionary<string, string> GameOptions { get; set; } = new Dictionary<string, string>();

        /// <summary>
        /// What every machine and the replay should know, and play does not, such as a ladder's ticket.
        /// </summary>
        public IDictionary<string, string> Labels { get; set; } = new Dictionary<string, string>();

        /// <summary>Play on for ever.</summary>
        public bool Endless { get; set; }

        /// <summary>Ends a session after this many frames.</summary>
        public int? FrameLimit { get; set; }

        /// <summary>A state to start from.</summary>
        public byte[]? StartState { get; set; }

        /// <summary>How long a local input waits before it acts.</summary>
        public int? DelayTicks { get; set; }

        /// <summary>The deepest rollback.</summary>
        public int? WindowTicks { get; set; }

        /// <summary>The input bits that are not buttons, such as those of an axis or a target.</summary>
        public ulong AnalogueBits { get; set; }

        /// <summary>Shuts out whoever lacks the same secret.</summary>
        public byte[]? Secret { get; set; }

        /// <summary>Streams the match to spectators.</summary>
        public bool Spectators { get; set; }

        /// <summary>For a spectator, lifts the limits on the work and memory of what it is sent.</summary>
        public bool TrustedHost { get; set; }

        /// <summary>Waits in the lobby until every machine is ready, and stays connected for a rematch.</summary>
        public bool Lobby { get; set; }

        /// <summary>The key by which the others know this machine. Without one, each session makes its own.</summary>
        public Identity? Identity { get; set; }

        /// <summary>
        /// Keeps the place of a machine that has gone quiet for this long, and lets a session with the same identity
        /// take its own back.
        /// </summary>
        public TimeSpan? Rejoin { get; set; }

        /// <summary>How long to wait for a machine that has never answered.</summary>
        public TimeSpan? ConnectTimeout { get; set; }

        /// <summary>How long to wait for a machine that has gone quiet.</summary>
        public TimeSpan? Timeout { get; set; }

        /// <summary>For testing, delays each datagram that arrives.</summary>
        public TimeSpan SimulatedLatency { get; set; }

        /// <summary>For testing, delays each by up to this much more.</summary>
        public TimeSpan SimulatedJitter { get; set; }

        /// <summary>For testing, drops this many in a hundred.</summary>
        public double SimulatedLossPercent { get; set; }

        internal unsafe Native.Options Pin(Pins pins) => new()
        {
            Seed = Seed,
            Picks = pins.Texts(Picks),
            PickCount = (nuint)Picks.Count,
            Names = pins.Texts(Names),
            NameCount = (nuint)Names.Count,
            GameOptions = pins.Pairs(GameOptions),
            GameOptionCount = (nuint)GameOptions.Count,
            Labels = pins.Pairs(Labels),
            LabelCount = (nuint)Labels.Count,
            StartState = pins.Array(StartState),
            StartStateLength = (nuint)(StartState?.Length ?? 0),
            Secret = pins.Array(Secret),
            SecretLength = (nuint)(Secret?.Length ?? 0),
            Endless = Convert.ToByte(Endless),
            Spectators = Convert.ToByte(Spectators),
            TrustedHost = Convert.ToByte(TrustedHost),
            Lobby = Convert.ToByte(Lobby),
            Identity = pins.Text(Identity?.SecretText),
            RejoinSeconds = Rejoin?.TotalSeconds ?? -1,
            FrameLimit = OrDefault(FrameLimit, nameof(FrameLimit)),
            DelayTicks = OrDefault(DelayTicks, nameof(DelayTicks)),
            WindowTicks = OrDefault(WindowTicks, nameof(WindowTicks)),
            AnalogueBits = AnalogueBits,
            ConnectTimeoutSeconds = ConnectTimeout?.TotalSeconds ?? -1,
            TimeoutSeconds = Timeout?.TotalSeconds ?? -1,
            SimulatedLatencySeconds = SimulatedLatency.TotalSeconds,
            SimulatedJitterSeconds = SimulatedJitter.TotalSeconds,
            SimulatedLossPercent = SimulatedLossPercent,
        };

        private static int OrDefault(int? value, string name) =>
            value is int given ? (int)Native.Unsigned(given, name) : -1;
    }
}
