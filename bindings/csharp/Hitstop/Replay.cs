namespace Hitstop
{
    /// <summary>What can be done with a replay's bytes.</summary>
    public static unsafe class Replay
    {
        /// <summary>Verifies a replay under the rules inside it. A bad replay is a verdict, not an exception.</summary>
        public static Report Verify(byte[] replay)
        {
            Native.CheckVersion();
            fixed (byte* data = replay)
            {
                Native.Check(Native.hitstop_verify(data, (nuint)replay.Length, out var report));
                return new Report(report);
            }
        }

        /// <summary>Opens a replay at its start.</summary>
        public static Match Play(byte[] replay)
        {
            Native.CheckVersion();
            fixed (byte* data = replay)
            {
                return new Match(Native.hitstop_match_playback(data, (nuint)replay.Length, out var started), started);
            }
        }
    }
}
