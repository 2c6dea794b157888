using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Hitstop
{
    /// <summary>Holds a call's arguments still until it is disposed.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> held = new();

        public void Dispose() => held.ForEach(pin => pin.Free());

        internal T* Array<T>(T[]? items) where T : unmanaged
        {
            if (items == null)
            {
                return null;
            }
            var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            held.Add(pin);
            return (T*)pin.AddrOfPinnedObject();
        }

        internal byte* Text(string? text)
        {
            if (text != null && text.Contains("\0"))
            {
                throw new HitstopException(Code.Argument, "a string has a null character in it");
            }
            return text == null ? null : Array(Encoding.UTF8.GetBytes(text + "\0"));
        }

        internal uint* Players(int[] players) =>
            Array(System.Array.ConvertAll(players, player => Native.Unsigned(player, nameof(players))));

        internal byte** Texts(IList<string> texts)
        {
            var pointers = new IntPtr[texts.Count];
            for (int i = 0; i < pointers.Length; i++)
            {
                pointers[i] = (IntPtr)Text(texts[i]);
            }
            return (byte**)Array(pointers);
        }

        internal Native.Pair* Pairs(IDictionary<string, string> pairs)
        {
            var all = new List<Native.Pair>();
            foreach (var pair in pairs)
            {
                all.Add(new Native.Pair { Name = Text(pair.Key), Value = Text(pair.Value) });
            }
            return Array(all.ToArray());
        }
    }
}
