using System;
using System.Collections.Generic;

namespace Hitstop
{
    /// <summary>A failure, with a code for the program and a message for its author.</summary>
    public sealed class HitstopException : Exception
    {
        internal HitstopException(Code code, string message, IReadOnlyList<Diagnostic>? diagnostics = null)
            : base(message)
        {
            Code = code;
            Diagnostics = diagnostics ?? Array.Empty<Diagnostic>();
        }

        /// <summary>What sort of failure it is.</summary>
        public Code Code { get; }

        /// <summary>For content that does not load, each error and warning with its place.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }
}
