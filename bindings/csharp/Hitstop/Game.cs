using System;
using System.Collections.Generic;
using System.Linq;

namespace Hitstop
{
    /// <summary>Content that has loaded, from which matches start. Any thread may use it.</summary>
    public sealed unsafe class Game : IDisposable
    {
        private readonly GameHandle handle;
        private readonly string[][] names;

        internal Game(GameHandle handle, IReadOnlyList<Diagnostic> warnings)
        {
            (this.handle, Warnings) = (handle, warnings);
            Native.Check(Native.hitstop_game_info(handle, out var info));
            (Name, RulesId) = (Native.Text(info.Name), new Hash(info.RulesId));
            (Players, TickRate) = ((int)info.Players, (int)info.TickRate);
            names = Enum.GetValues(typeof(NameKind)).Cast<NameKind>().Select(ReadNames).ToArray();
        }

        /// <summary>The game's name in replays and handshakes.</summary>
        public string Name { get; }

        /// <summary>How many players a match has.</summary>
        public int Players { get; }

        /// <summary>Ticks a second.</summary>
        public int TickRate { get; }

        /// <summary>A hash of everything in the content that can affect play.</summary>
        public Hash RulesId { get; }

        /// <summary>What may go wrong with the content.</summary>
        public IReadOnlyList<Diagnostic> Warnings { get; }

        /// <summary>Loads the content that is built into the library.</summary>
        public static Game BuiltIn()
        {
            Native.CheckVersion();
            return Loaded(Native.hitstop_game_built_in(out var game), game);
        }

        /// <summary>Loads a folder or a file of content.</summary>
        public static Game Read(string path)
        {
            Native.CheckVersion();
            using var pins = new Pins();
            return Loaded(Native.hitstop_game_read(pins.Text(path), out var game), game);
        }

        /// <summary>Loads content from files by name, each ending in <c>.toml</c> or <c>.csv</c>.</summary>
        public static Game Load(IReadOnlyDictionary<string, byte[]> files)
        {
            Native.CheckVersion();
            using var pins = new Pins();
            var all = files.Select(file => new Native.File
            {
                Name = pins.Text(file.Key),
                Data = pins.Array(file.Value),
                Length = (nuint)file.Value.Length,
            }).ToArray();
            return Loaded(Native.hitstop_game_load(pins.Array(all), (nuint)all.Length, out var game), game);
        }

        /// <summary>The names of one kind. A name's id is its place.</summary>
        public IReadOnlyList<string> Names(NameKind kind) => names[(int)kind];

        /// <summary>A name's id. A tag's name may be in any case.</summary>
        public int Find(NameKind kind, string name)
        {
            using var pins = new Pins();
            Native.Check(Native.hitstop_game_find(handle, (uint)kind, pins.Text(name), out int id));
            return id;
        }

        /// <summary>Whether a tag is another or below it.</summary>
        public bool IsUnder(int tag, int ancestor)
        {
            Native.Check(Native.hitstop_game_is_under(handle, tag, ancestor, out byte isUnder));
            return isUnder != 0;
        }

        /// <summary>A fighter's characters with their moves and <c>presentation</c> tables, as JSON; otherwise null.</summary>
        public string? GetRoster() => Native.Text(Native.hitstop_game_roster(handle, out byte* json), json);

        /// <summary>Starts a session with every player on this machine.</summary>
        public Match Offline(Options? options = null)
        {
            using var pins = new Pins();
            return new Match(Native.hitstop_match_offline(handle, Pin(options, pins), out var started), started);
        }

        /// <summary>
        /// Starts a session that waits for guests until there are that many machines: on UDP at an address such as
        /// <c>0.0.0.0:7000</c> or, if that is null, on queues that the program pumps. With no local players, it takes a
        /// share of those that nobody claims.
        /// </summary>
        public Match Host(string? bind, int machines, Options? options, params int[] locals)
        {
            using var pins = new Pins();
            uint count = Native.Unsigned(machines, nameof(machines));
            var code = Native.hitstop_match_host(
                handle, Pin(options, pins), pins.Text(bind), count, pins.Players(locals), (nuint)locals.Length, out var started);
            return new Match(code, started);
        }

        /// <summary>Starts a session that joins a host. Two machines that join each other need no host.</summary>
        public Match Join(Route route, Options? options, params int[] locals)
        {
            using var pins = new Pins();
            var code = Native.hitstop_match_join(
                handle, Pin(options, pins), route.Pin(pins), pins.Players(locals), (nuint)locals.Length, out var started);
            return new Match(code, started);
        }

        /// <summary>
        /// Starts a session that watches a match of this game. Its content comes with the stream, so take names from
        /// <see cref="Match.GetGame"/>.
        /// </summary>
        public Match Watch(Route route, Options? options = null)
        {
            using var pins = new Pins();
            var code = Native.hitstop_match_watch(handle, Pin(options, pins), route.Pin(pins), out var started);
            return new Match(code, started);
        }

        /// <summary>Starts a match that the host steps, saves and restores, for netcode of its own.</summary>
        public Match Stepped(Options? options = null)
        {
            using var pins = new Pins();
            return new Match(Native.hitstop_match_stepped(handle, Pin(options, pins), out var started), started);
        }

        /// <summary>Verifies a replay by playing it with this game's content, whatever it holds itself.</summary>
        public Report Verify(byte[] replay)
        {
            fixed (byte* data = replay)
            {
                Native.Check(Native.hitstop_game_verify(handle, data, (nuint)replay.Length, out var report));
                return new Report(report);
            }
        }

        /// <summary>Frees the game. Its matches go on.</summary>
        public void Dispose() => handle.Dispose();

        private static Native.Options Pin(Options? options, Pins pins) => (options ?? new Options()).Pin(pins);

        private static Game Loaded(Code code, GameHandle handle) =>
            code == Code.Ok
                ? new Game(handle, Diagnostic.OfLastLoad())
                : throw new HitstopException(code, Native.Text(Native.hitstop_error_message()), Diagnostic.OfLastLoad());

        private string[] ReadNames(NameKind kind)
        {
            Native.Check(Native.hitstop_game_names(handle, (uint)kind, out var found));
            return Kept(Native.Texts(found.Items, found.Count));
        }

        /// <summary>
        /// Comes after reading the library's memory, which the finalizer would otherwise be free to release.
        /// </summary>
        private T Kept<T>(T value)
        {
            GC.KeepAlive(handle);
            return value;
        }
    }
}
