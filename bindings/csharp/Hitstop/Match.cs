using System;

namespace Hitstop
{
    /// <summary>
    /// One match: a session, a stepped match or a playback. One thread at a time may use it. Players count from 0.
    /// Nothing that is needed on each frame makes garbage.
    /// </summary>
    public sealed unsafe class Match : IDisposable
    {
        /// <summary>The most bytes in a datagram.</summary>
        public const int MaxDatagramBytes = 1200;

        private readonly MatchHandle handle;
        private readonly Sheet sheet = new();

        internal Match(Code started, MatchHandle handle)
        {
            Native.Check(started);
            (this.handle, Lobby) = (handle, new Lobby(handle));
            Show(Native.hitstop_match_frame(handle, out var frame), frame);
        }

        /// <summary>What the last call that moved the match left to draw.</summary>
        public Frame Frame { get; } = new();

        /// <summary>This machine's part of the next match, and its messages, if it hosts or joins.</summary>
        public Lobby Lobby { get; }

        /// <summary>Why the match is over, as a sentence, or null. It may quote another machine.</summary>
        public string? EndMessage => Native.Text(Native.hitstop_match_end_message(handle, out byte* text), text);

        /// <summary>What decided the match, such as <c>KO</c>, once the result is final.</summary>
        public string? OutcomeReason => Native.Text(Native.hitstop_match_outcome_reason(handle, out byte* text), text);

        /// <summary>Sets what a local player of a session holds from now on.</summary>
        public void SetInput(int player, ulong input) =>
            Native.Check(Native.hitstop_match_set_input(handle, Native.Unsigned(player, nameof(player)), input));

        /// <summary>Hands a local player of a session to the game's bot, until the next input is set.</summary>
        public void SetBot(int player, ulong seed) =>
            Native.Check(Native.hitstop_match_set_bot(handle, Native.Unsigned(player, nameof(player)), seed));

        /// <summary>
        /// Runs the ticks of a session or a playback that are due, which may be none or several. The time counts from
        /// any fixed moment.
        /// </summary>
        public Frame Update(double seconds) => Show(Native.hitstop_match_update(handle, seconds, out var frame), frame);

        /// <summary>Says goodbye, and ends a session and its replay.</summary>
        public Frame Leave() => Show(Native.hitstop_match_leave(handle, out var frame), frame);

        /// <summary>
        /// Goes back to the lobby for another match, and forgets this one and its replay. It says whether it could: the
        /// session must be over, have <see cref="Options.Lobby"/>, and not have left.
        /// </summary>
        public bool Rematch()
        {
            Phase before = Frame.Status.Phase;
            Native.Check(Native.hitstop_match_rematch(handle, out var frame));
            return Show(Code.Ok, frame).Status.Phase != before;
        }

        /// <summary>Gives a pumped session a datagram from the machine with this number.</summary>
        public void Deliver(ulong from, byte[] buffer, int offset, int length)
        {
            var part = new ArraySegment<byte>(buffer, offset, length);
            fixed (byte* data = buffer)
            {
                Native.Check(Native.hitstop_match_deliver(handle, from, data + part.Offset, (nuint)part.Count));
            }
        }

        /// <summary>
        /// Copies the next datagram that a pumped session wants sent into a buffer of at least <see
        /// cref="MaxDatagramBytes"/>, and says whether there was one.
        /// </summary>
        public bool TryTakeOutgoing(byte[] buffer, out ulong to, out int length)
        {
            if (buffer.Length < MaxDatagramBytes)
            {
                throw new ArgumentException($"It needs room for {MaxDatagramBytes} bytes.", nameof(buffer));
            }
            Native.Check(Native.hitstop_match_outgoing(handle, out var datagram));
            (to, length) = (datagram.To, (int)datagram.Length);
            fixed (byte* data = buffer)
            {
                Buffer.MemoryCopy(datagram.Data, data, buffer.Length, length);
            }
            return Kept(datagram.Data != null);
        }

        /// <summary>Runs one tick of a stepped match, with one input for each player.</summary>
        public Frame Step(ulong[] inputs)
        {
            fixed (ulong* first = inputs)
            {
                return Show(Native.hitstop_match_step(handle, first, (nuint)inputs.Length, out var frame), frame);
            }
        }

        /// <summary>Runs a tick again during the host's own rollback, with no frame, cues or events.</summary>
        public void Resimulate(ulong[] inputs)
        {
            fixed (ulong* first = inputs)
            {
                Native.Check(Native.hitstop_match_resimulate(handle, first, (nuint)inputs.Length));
            }
        }

        /// <summary>Copies a stepped match's state into a slot, from 0 to 1,023.</summary>
        public void Save(int slot) =>
            Native.Check(Native.hitstop_match_save(handle, Native.Unsigned(slot, nameof(slot))));

        /// <summary>Returns a stepped match to the state in a slot.</summary>
        public Frame Restore(int slot) =>
            Show(Native.hitstop_match_restore(handle, Native.Unsigned(slot, nameof(slot)), out var frame), frame);

        /// <summary>Starts a stepped match again from a state, at frame 0 and with empty slots.</summary>
        public Frame LoadState(byte[] state)
        {
            fixed (byte* data = state)
            {
                return Show(Native.hitstop_match_load_state(handle, data, (nuint)state.Length, out var frame), frame);
            }
        }

        /// <summary>Takes a playback to where this many frames have been played, or to its end.</summary>
        public Frame Seek(uint frames) => Show(Native.hitstop_match_seek(handle, frames, out var frame), frame);

        /// <summary>Everything on an actor.</summary>
        public Sheet ReadSheet(uint actor)
        {
            Native.Check(Native.hitstop_match_sheet(handle, actor, out var found));
            sheet.Fill(found);
            return Kept(sheet);
        }

        /// <summary>An attribute's current value, or 0 if the actor lacks it.</summary>
        public double GetAttribute(uint actor, int attribute)
        {
            Native.Check(Native.hitstop_match_attribute(handle, actor, attribute, out double value));
            return value;
        }

        /// <summary>Whether an actor holds a tag, or one below it.</summary>
        public bool HasTag(uint actor, int tag)
        {
            Native.Check(Native.hitstop_match_has_tag(handle, actor, tag, out byte hasTag));
            return hasTag != 0;
        }

        /// <summary>A player's input in the last tick.</summary>
        public ulong GetInput(int player)
        {
            Native.Check(Native.hitstop_match_input(handle, Native.Unsigned(player, nameof(player)), out ulong input));
            return input;
        }

        /// <summary>What the game's bot would give as a player's next input. Ask once for each tick.</summary>
        public ulong GetBotInput(int player, ulong seed)
        {
            uint slot = Native.Unsigned(player, nameof(player));
            Native.Check(Native.hitstop_match_bot_input(handle, slot, seed, out ulong input));
            return input;
        }

        /// <summary>Who plays, and as what. In a lobby, it is the next match as things stand.</summary>
        public Lineup GetLineup()
        {
            Native.Check(Native.hitstop_match_lineup(handle, out var lineup));
            return new Lineup(lineup);
        }

        /// <summary>The hash of the present state.</summary>
        public Hash GetHash()
        {
            Native.Check(Native.hitstop_match_hash(handle, out var hash));
            return new Hash(hash);
        }

        /// <summary>The present state, as bytes that mean the same on every machine.</summary>
        public byte[] GetState()
        {
            Native.Check(Native.hitstop_match_state(handle, out var state));
            return Kept(Native.Copy(state.Data, state.Length));
        }

        /// <summary>The replay so far, which is whole once the match is over.</summary>
        public byte[] GetReplay()
        {
            Native.Check(Native.hitstop_match_replay(handle, out var replay));
            return Kept(Native.Copy(replay.Data, replay.Length));
        }

        /// <summary>The content in play, for its names. Dispose of it like any game.</summary>
        public Game GetGame()
        {
            Native.Check(Native.hitstop_match_game(handle, out var game));
            return new Game(game, Array.Empty<Diagnostic>());
        }

        /// <summary>Frees the match. A session on UDP says goodbye first.</summary>
        public void Dispose() => handle.Dispose();

        private Frame Show(Code code, in Native.Frame frame)
        {
            Native.Check(code);
            Frame.Fill(frame);
            return Kept(Frame);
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
