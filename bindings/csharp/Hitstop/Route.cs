using System;

namespace Hitstop
{
    /// <summary>How a session reaches the machine that it calls.</summary>
    public sealed class Route
    {
        private readonly string? bind;
        private readonly string? remote;
        private readonly ulong remoteId;

        private Route(string? bind, string? remote, ulong remoteId) =>
            (this.bind, this.remote, this.remoteId) = (bind, remote, remoteId);

        /// <summary>Through a UDP socket of its own, which listens on any free port unless it is told one.</summary>
        public static Route Udp(string remote, string? bind = null) =>
            new(bind, remote ?? throw new ArgumentNullException(nameof(remote)), 0);

        /// <summary>
        /// Through the program, which carries datagrams between <see cref="Match.TryTakeOutgoing"/> here and <see
        /// cref="Match.Deliver"/> there. Every machine knows that one by the same number, such as a Steam id.
        /// </summary>
        public static Route Pumped(ulong remote) => new(null, null, remote);

        internal unsafe Native.Route Pin(Pins pins) =>
            new() { Bind = pins.Text(bind), Remote = pins.Text(remote), RemoteId = remoteId };
    }
}
