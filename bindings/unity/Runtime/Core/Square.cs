#nullable enable
using System.Diagnostics;

namespace Instep
{
    public sealed partial class Square
    {
        private SquareEvents? events;

        /// <summary>
        /// Who comes, goes and speaks. Once this has been read, <see cref="Update"/> takes the events and
        /// raises them here. A handler finds what was said in <see cref="EventText"/>.
        /// </summary>
        [DebuggerBrowsable(DebuggerBrowsableState.Never)]
        public SquareEvents Events => events ??= new SquareEvents();

        /// <summary>One frame: exchanges packets with the server, and raises the events.</summary>
        /// <exception cref="InstepException">This machine was refused or replaced, for good.</exception>
        public void Update()
        {
            UpdateOnly();
            for (SquareEvent news; events != null && !IsClosed && (news = NextEvent()).Kind != SquareEventKind.None;)
                events.Raise(news);
        }
    }
}
