using System;
using System.Text;

namespace Hitstop
{
    internal static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "hitstop_native";
#endif

        /// <summary>Comes before the first call that passes a struct.</summary>
        internal static void CheckVersion()
        {
            uint found = hitstop_abi_version();
            if (found != AbiVersion)
            {
                throw new HitstopException(
                    Code.Unsupported, $"{Library} has ABI version {found}, and this wrapper needs {AbiVersion}");
            }
        }

        internal static void Check(Code code)
        {
            if (code != Code.Ok)
            {
                throw new HitstopException(code, Text(hitstop_error_message()));
            }
        }

        /// <summary>So that an error speaks of the number that the caller gave.</summary>
        internal static uint Unsigned(int value, string name) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, "It cannot be negative.");

        internal static string Text(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>The result of a call that gives a string or null.</summary>
        internal static string? Text(Code code, byte* text)
        {
            Check(code);
            return text == null ? null : Text(text);
        }

        internal static string[] Texts(byte** first, nuint count)
        {
            var all = new string[(int)count];
            for (int i = 0; i < all.Length; i++)
            {
                all[i] = Text(first[i]);
            }
            return all;
        }

        internal static byte[] Copy(byte* data, nuint length)
        {
            var copy = new byte[checked((int)length)];
            fixed (byte* first = copy)
            {
                Buffer.MemoryCopy(data, first, copy.Length, copy.Length);
            }
            return copy;
        }
    }
}
