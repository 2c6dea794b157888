using System;
using System.Runtime.InteropServices;

namespace Hitstop
{
    internal sealed class GameHandle : SafeHandle
    {
        public GameHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.hitstop_game_free(handle) == Code.Ok;
    }

    internal sealed class MatchHandle : SafeHandle
    {
        public MatchHandle() : base(IntPtr.Zero, ownsHandle: true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.hitstop_match_free(handle) == Code.Ok;
    }
}
