using System;

namespace Hitstop
{
    /// <summary>
    /// This machine's part of the next match, and its messages. Who is there is in <see cref="Frame.Members"/>, and what
    /// they ask for in <see cref="Match.GetLineup"/>. A change shows there after the next update.
    /// </summary>
    public sealed unsafe class Lobby
    {
        private readonly MatchHandle handle;

        internal Lobby(MatchHandle handle) => this.handle = handle;

        /// <summary>Says whether this machine is ready. It is not, once a match has started.</summary>
        public void SetReady(bool isReady) =>
            Native.Check(Native.hitstop_lobby_set_ready(handle, Convert.ToByte(isReady)));

        /// <summary>Claims these players. With none, this machine takes a share of those that nobody claims.</summary>
        public void SetPlayers(params int[] players)
        {
            using var pins = new Pins();
            Native.Check(Native.hitstop_lobby_set_players(handle, pins.Players(players), (nuint)players.Length));
        }

        /// <summary>Sets a player's pick, which counts if the player is this machine's.</summary>
        public void SetPick(int player, string pick)
        {
            using var pins = new Pins();
            Native.Check(Native.hitstop_lobby_set_pick(handle, Native.Unsigned(player, nameof(player)), pins.Text(pick)));
        }

        /// <summary>Sets a player's name, which counts if the player is this machine's.</summary>
        public void SetName(int player, string name)
        {
            using var pins = new Pins();
            Native.Check(Native.hitstop_lobby_set_name(handle, Native.Unsigned(player, nameof(player)), pins.Text(name)));
        }

        /// <summary>Sets a label. Of two machines' with one name, that of the earlier place is kept.</summary>
        public void SetLabel(string name, string value)
        {
            using var pins = new Pins();
            Native.Check(Native.hitstop_lobby_set_label(handle, pins.Text(name), pins.Text(value)));
        }

        /// <summary>Sets the seed, which counts if this machine has player 0.</summary>
        public void SetSeed(ulong seed) => Native.Check(Native.hitstop_lobby_set_seed(handle, seed));

        /// <summary>Sets how long this machine's input waits before it acts, from the next match on.</summary>
        public void SetDelayTicks(int ticks) =>
            Native.Check(Native.hitstop_lobby_set_delay_ticks(handle, Native.Unsigned(ticks, nameof(ticks))));

        /// <summary>
        /// Sends up to 1,024 bytes, and 4 KiB a second, to every other machine, in a match too. Each gets them once and
        /// in order.
        /// </summary>
        public void Send(byte[] message)
        {
            fixed (byte* data = message)
            {
                Native.Check(Native.hitstop_lobby_send(handle, data, (nuint)message.Length));
            }
        }

        /// <summary>Takes the next message with its sender's place, and says whether there was one.</summary>
        public bool TryReceive(out uint from, out byte[] message)
        {
            Native.Check(Native.hitstop_lobby_receive(handle, out var found));
            from = found.From;
            message = found.Data == null ? Array.Empty<byte>() : Native.Copy(found.Data, found.Length);
            GC.KeepAlive(handle);
            return found.Data != null;
        }

        /// <summary>The public key of the machine in a place, in hexadecimal.</summary>
        public string GetKey(uint place)
        {
            Native.Check(Native.hitstop_lobby_key(handle, place, out var key));
            return new Hash(key).ToString();
        }
    }
}
