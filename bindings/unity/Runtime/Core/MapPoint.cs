#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>A place on the map, or an offset, in tiles. A tile's centre is at +0.5.</summary>
    [Native("InstepMapPoint"), StructLayout(LayoutKind.Sequential)]
    public readonly struct MapPoint : IEquatable<MapPoint>
    {
        /// <summary>Along a row.</summary>
        public readonly Fixed X;

        /// <summary>Down a column.</summary>
        public readonly Fixed Y;

        /// <summary>A place. Whole numbers convert by themselves: <c>new MapPoint(40, 12)</c>.</summary>
        public MapPoint(Fixed x, Fixed y) => (X, Y) = (x, y);

        /// <summary>The distance from (0, 0), rounded down.</summary>
        public Fixed Length => Fixed.Length(X, Y);

        /// <summary>The sum.</summary>
        public static MapPoint operator +(MapPoint a, MapPoint b) => new MapPoint(a.X + b.X, a.Y + b.Y);

        /// <summary>The offset from b to a.</summary>
        public static MapPoint operator -(MapPoint a, MapPoint b) => new MapPoint(a.X - b.X, a.Y - b.Y);

        /// <summary>Whether they are equal.</summary>
        public static bool operator ==(MapPoint a, MapPoint b) => a.Equals(b);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(MapPoint a, MapPoint b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(MapPoint other) => X == other.X && Y == other.Y;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is MapPoint point && Equals(point);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked(X.Bits * 31 + Y.Bits);

        /// <inheritdoc/>
        public override string ToString() => $"({X}, {Y})";

        internal static MapPoint FromBits(int x, int y) => new MapPoint(Fixed.FromBits(x), Fixed.FromBits(y));
    }
}
