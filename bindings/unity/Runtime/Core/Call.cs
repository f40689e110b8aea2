#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>
    /// What one call into the library needs until it returns: its handles kept alive, and its arguments
    /// in native memory. The library never calls back, so each thread reuses one and makes no garbage.
    /// </summary>
    internal sealed unsafe class Call : IDisposable
    {
        [ThreadStatic]
        private static Call? threadsOwn;

        private readonly List<Handle> held = new List<Handle>();
        private readonly List<IntPtr> blocks = new List<IntPtr>();

        private Call()
        {
            uint found = Imports.instep_abi_version();
            if (found < Constants.AbiVersion)
            {
                throw new InstepException(
                    ErrorCode.Incompatible,
                    $"the loaded Instep library has interface version {found}, but this binding needs " +
                    $"{Constants.AbiVersion}; after replacing the library, restart the editor");
            }
        }

        /// <summary>The block that was allocated last, which for text is where it was copied to.</summary>
        public byte* LatestText => (byte*)blocks[blocks.Count - 1];

        public static Call Begin() => threadsOwn ??= new Call();

        public static void Check(int result)
        {
            if (result != 0)
                throw InstepException.Latest((ErrorCode)result);
        }

        /// <summary>As <see cref="Check"/>, but a buffer that is too small only gives false.</summary>
        public static bool Fitted(int result)
        {
            if (result == (int)ErrorCode.BufferTooSmall)
                return false;
            Check(result);
            return true;
        }

        /// <summary>With room to spare, so that a list that creeps up is not replaced in every frame.</summary>
        public static T[] Grown<T>(int needed) => new T[needed + needed / 2];

        public static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        /// <summary>For an array whose length the library assumes, and so cannot check.</summary>
        public static T[]? OfLength<T>(T[]? values, ulong length, string name) =>
            values == null || (ulong)values.Length == length
                ? values
                : throw new ArgumentException($"{name} has {values.Length} entries where {length} are needed");

        public void* Hold(Handle? handle)
        {
            if (handle == null)
                return null;
            Handle keeper = handle.Lender ?? handle;
            if (keeper.IsClosed)
                throw new ObjectDisposedException(keeper.GetType().Name);
            bool added = false;
            keeper.DangerousAddRef(ref added);
            held.Add(keeper);
            return (void*)handle.DangerousGetHandle();
        }

        public T* Allocate<T>(nuint count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal((IntPtr)checked((long)count * sizeof(T)));
            blocks.Add(block);
            return (T*)block;
        }

        public T* Put<T>(T value) where T : unmanaged
        {
            T* copy = Allocate<T>(1);
            *copy = value;
            return copy;
        }

        public T* Copy<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            if (values.IsEmpty)
                return null;
            T* copy = Allocate<T>((nuint)values.Length);
            values.CopyTo(new Span<T>(copy, values.Length));
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null)
                return null;
            int room = Utf8.RoomFor(text);
            byte* copy = Allocate<byte>((nuint)room);
            Utf8.Write(text, copy, room);
            return copy;
        }

        public byte** Texts(string[]? texts)
        {
            if (texts == null)
                return null;
            var copies = (byte**)Allocate<IntPtr>((nuint)texts.Length);
            for (int index = 0; index < texts.Length; index++)
                copies[index] = Text(texts[index]);
            return copies;
        }

        /// <summary>An empty span pins as null, which the library would take for a question about length.</summary>
        public void* Destination(void* start) => start != null ? start : Allocate<long>(1);

        public void Dispose()
        {
            foreach (IntPtr block in blocks)
                Marshal.FreeHGlobal(block);
            blocks.Clear();
            foreach (Handle handle in held)
                handle.DangerousRelease();
            held.Clear();
        }
    }
}
