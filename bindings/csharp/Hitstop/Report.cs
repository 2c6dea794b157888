namespace Hitstop
{
    /// <summary>What verifying a replay found.</summary>
    public sealed class Report
    {
        internal unsafe Report(Native.Report report)
        {
            (Summary, FinalHash) = (report.Summary, new Hash(report.FinalHash));
            (Message, Json) = (Native.Text(report.Message), Native.Text(report.Json));
        }

        /// <summary>The verdict and the result.</summary>
        public Summary Summary { get; }

        /// <summary>The hash of the state after the frames that matched; zeros if not even the start did.</summary>
        public Hash FinalHash { get; }

        /// <summary>Why it is not valid, or empty. It may quote the file.</summary>
        public string Message { get; }

        /// <summary>All of it, as <c>hitstop verify --json</c> prints it.</summary>
        public string Json { get; }
    }
}
