namespace Hitstop
{
    /// <summary>An error or a warning about content.</summary>
    public sealed class Diagnostic
    {
        private readonly string text;

        private unsafe Diagnostic(Native.Diagnostic found)
        {
            (IsError, Line, Column) = (found.IsError != 0, (int)found.Line, (int)found.Column);
            (File, Message, text) = (Native.Text(found.File), Native.Text(found.Message), Native.Text(found.Text));
        }

        /// <summary>Whether it keeps the content from loading.</summary>
        public bool IsError { get; }

        /// <summary>The file; empty if it is about the content as a whole.</summary>
        public string File { get; }

        /// <summary>The line, from 1; 0 if it is about a whole file.</summary>
        public int Line { get; }

        /// <summary>The column in characters, in the same way.</summary>
        public int Column { get; }

        /// <summary>What is wrong, as one line.</summary>
        public string Message { get; }

        /// <summary>All of it with its source line, as a compiler prints it.</summary>
        public override string ToString() => text;

        internal static unsafe Diagnostic[] OfLastLoad()
        {
            Native.Check(Native.hitstop_diagnostics(out var found));
            var all = new Diagnostic[(int)found.Count];
            for (int i = 0; i < all.Length; i++)
            {
                all[i] = new Diagnostic(found.Items[i]);
            }
            return all;
        }
    }
}
