#nullable enable
using System;

namespace Instep
{
    public sealed unsafe partial class Playback : ISteps
    {
        /// <summary>The team whose events <see cref="Update"/> raises; 0 for everyone's.</summary>
        public uint Team { get; set; }

        /// <summary>One frame: runs the ticks that are due, hands the game its steps, and raises the world's events.</summary>
        /// <param name="elapsedSeconds">The time since the last frame.</param>
        /// <param name="budgetMicroseconds">About how long it may take, with the first pass; 0 is no limit.</param>
        /// <exception cref="InstepException">
        /// After <see cref="ErrorCode.Desync"/> the replay can still be watched up to that tick. Any other is final.
        /// </exception>
        public void Update(double elapsedSeconds, uint budgetMicroseconds = UsualBudget)
        {
            if (!(elapsedSeconds >= 0))
                throw new ArgumentOutOfRangeException(nameof(elapsedSeconds), elapsedSeconds, "time cannot go back");
            UpdateOnly((uint)Math.Min(Math.Round(elapsedSeconds * 1e6), uint.MaxValue), budgetMicroseconds);
            TakeSteps(this);
            if (HasWorldListeners && State.HasWorld)
                World.RaiseEvents(Team);
        }

        private protected override InstepWorld* LendWorld()
        {
            using Call call = Call.Begin();
            InstepWorld* lent;
            Call.Check(Imports.instep_playback_world((InstepPlayback*)call.Hold(this), &lent));
            return lent;
        }
    }
}
