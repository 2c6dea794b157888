using System;

namespace Hitstop
{
    /// <summary>A BLAKE3 hash.</summary>
    public readonly struct Hash : IEquatable<Hash>
    {
        private readonly (ulong, ulong, ulong, ulong) words;

        internal unsafe Hash(Native.Hash hash)
        {
            // The bytes need not be aligned.
            var found = stackalloc ulong[4];
            Buffer.MemoryCopy(hash.Bytes, found, 32, 32);
            words = (found[0], found[1], found[2], found[3]);
        }

        /// <summary>Its first eight bytes, for netcode that sends a checksum.</summary>
        public ulong Checksum => words.Item1;

        /// <summary>Whether two hashes are the same.</summary>
        public static bool operator ==(Hash left, Hash right) => left.Equals(right);

        /// <summary>Whether two hashes differ.</summary>
        public static bool operator !=(Hash left, Hash right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Hash other) => words == other.words;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Hash other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Checksum.GetHashCode();

        /// <summary>As 64 hexadecimal digits.</summary>
        public override string ToString()
        {
            var bytes = new byte[32];
            Buffer.BlockCopy(new[] { words.Item1, words.Item2, words.Item3, words.Item4 }, 0, bytes, 0, 32);
            return BitConverter.ToString(bytes).Replace("-", "").ToLowerInvariant();
        }
    }
}
