#nullable enable
using System.Diagnostics;

namespace Instep
{
    public sealed unsafe partial class Match : ISteps
    {
        private MatchEvents? events;

        /// <summary>
        /// News of the room and the connection. Once this has been read, <see cref="Update"/> takes the
        /// events and raises them here. A handler finds an event's text in <see cref="EventText"/>.
        /// </summary>
        [DebuggerBrowsable(DebuggerBrowsableState.Never)]
        public MatchEvents Events => events ??= new MatchEvents();

        /// <summary>Seats, picks and chat. Its calls work once the state says <see cref="MatchState.InRoom"/>.</summary>
        public Room Room => new Room(this);

        /// <summary>
        /// One frame: runs the turns that are due, hands the game its steps, and raises the events of the
        /// match and then those of its world that this machine's team may know of.
        /// </summary>
        /// <param name="budgetMicroseconds">About how long it may take; 0 is no limit.</param>
        /// <exception cref="InstepException">The match is over. Its last events have been raised.</exception>
        public void Update(uint budgetMicroseconds = UsualBudget)
        {
            try
            {
                UpdateOnly(budgetMicroseconds);
                TakeSteps(this);
            }
            finally
            {
                for (MatchEvent news; events != null && !IsClosed && (news = NextEvent()).Kind != MatchEventKind.None;)
                    events.Raise(news);
            }
            if (HasWorldListeners && State is { HasWorld: true } state)
                World.RaiseEvents(state.Team);
        }

        /// <summary>
        /// As <see cref="Submit"/>, but gives false, and makes no garbage, if the order is refused, is past a
        /// limit such as the seat's rate, or comes while the seat is not playing. All three are ordinary.
        /// <see cref="World.Check"/> gives the reason for a refusal.
        /// </summary>
        public bool TrySubmit(in Order order)
        {
            using Call call = Call.Begin();
            int result = Imports.instep_match_submit((InstepMatch*)call.Hold(this), order.ToNative(call));
            if ((ErrorCode)result is ErrorCode.Refused or ErrorCode.WrongState or ErrorCode.LimitExceeded)
                return false;
            Call.Check(result);
            return true;
        }

        private protected override InstepWorld* LendWorld()
        {
            using Call call = Call.Begin();
            InstepWorld* lent;
            Call.Check(Imports.instep_match_world((InstepMatch*)call.Hold(this), &lent));
            return lent;
        }
    }

    /// <summary>The room of a <see cref="Match"/>, which is the same on every peer.</summary>
    public readonly partial struct Room
    {
        private readonly Match self;

        internal Room(Match self) => this.self = self;
    }
}
