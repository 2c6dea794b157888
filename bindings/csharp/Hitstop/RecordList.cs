using System;
using System.Collections;
using System.Collections.Generic;

namespace Hitstop
{
    /// <summary>A list that its match fills again. Indexing it and <c>foreach</c> make no garbage.</summary>
    public sealed class RecordList<T> : IReadOnlyList<T> where T : unmanaged
    {
        private T[] items = new T[16];

        internal RecordList() { }

        /// <inheritdoc/>
        public int Count { get; private set; }

        /// <summary>The record at a place.</summary>
        public ref readonly T this[int index] =>
            ref (uint)index < (uint)Count ? ref items[index] : ref OutOfRange(index);

        T IReadOnlyList<T>.this[int index] => this[index];

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator()
        {
            for (int i = 0; i < Count; i++)
            {
                yield return items[i];
            }
        }

        IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();

        /// <summary>A copy, so that nothing here can outlive the library's memory.</summary>
        internal unsafe void Fill(T* source, nuint count)
        {
            if ((int)count > items.Length)
            {
                items = new T[2 * (int)count];
            }
            Count = (int)count;
            for (int i = 0; i < Count; i++)
            {
                items[i] = source[i];
            }
        }

        private static ref T OutOfRange(int index) =>
            throw new ArgumentOutOfRangeException(nameof(index), index, "The list has no such place.");

        /// <summary>Goes through the list without allocating.</summary>
        public struct Enumerator
        {
            private readonly RecordList<T> list;
            private int index;

            internal Enumerator(RecordList<T> list) => (this.list, index) = (list, -1);

            /// <summary>The record that it has come to.</summary>
            public readonly ref readonly T Current => ref list[index];

            /// <summary>Goes to the next record, and says whether there is one.</summary>
            public bool MoveNext() => ++index < list.Count;
        }
    }
}
