#nullable enable
using System;
using System.Collections.Generic;
using Instep;
using UnityEngine;
using static Harness;

internal static class Matches
{
    [Test]
    private static void EventsCarryNamesAndChat()
    {
        using Rules rules = Rules.Builtin("tug");
        var heard = new List<string>();
        void Listen(Match match) =>
            match.Events.Chat += chat => heard.Add($"{match.Room.GetMemberName(chat.Member)}: {match.EventText}");
        using Table table = new Table(config => config.Rules = rules, Listen).Open(ticks: 40);
        table.Guest.Room.Chat("gl hf 🙂");
        table.Until(() => heard.Count == 2);
        Equal("süd 南: gl hf 🙂", heard[0]);
        Equal(ErrorCode.Refused, Throws<InstepException>(() => table.Guest.Room.Sit(table.Host.State.Seat)).Code);
    }

    [Test]
    private static void AHandlerThatThrowsLosesNoOtherEvent()
    {
        using Rules rules = Rules.Builtin("skirmish");
        using var world = new World(rules, new Setup());
        int spawns = 0;
        world.Events.Spawned += _ => Assert(++spawns != 2);
        Throws<Exception>(() => world.RaiseEvents(0));
        world.RaiseEvents(0);
        Equal(world.State.UnitCount, (uint)spawns);
    }

    [Test]
    private static void APendingOrderDecodesAndASaveIsListed()
    {
        using Rules rules = Rules.Builtin("skirmish");
        using Table table = new Table(config => config.Rules = rules).Open(ticks: 100).Start();
        Match guest = table.Guest;
        Unit own = Array.Find(guest.World.GetUnits(0), unit => unit.Owner == guest.State.Seat && !unit.Flags.HasFlag(UnitFlags.Building));
        Assert(!guest.TrySubmit(new Order(OrderKind.Stop, default)));
        guest.Submit(new Order(OrderKind.Patrol, new[] { own.Id }) { Position = new MapPoint(9, 11), Queued = true });
        uint[] units = Array.Empty<uint>();
        Order pending = Order.Decode(guest.GetPendingOrder(1), ref units);
        Equal((OrderKind.Patrol, new MapPoint(9, 11), true, own.Id), (pending.Kind, pending.Position, pending.Queued, pending.Units.ToArray()[0]));

        byte[] save = guest.Save("before the storm");
        Equal(("before the storm", 4u), (Saves.GetText(save, SaveText.Label), Saves.GetHeader(save).SeatCount));
        Equal(("süd 南", guest.State.Team), (Saves.GetSeat(save, guest.State.Seat, out uint team), team));
    }

    [Test]
    private static void OrdersPastTheSeatsRateAreDeclinedWithoutThrowing()
    {
        using Rules rules = Rules.Builtin("skirmish");
        using Table table = new Table(config => config.Rules = rules).Open(ticks: 100).Start();
        Match guest = table.Guest;
        uint[] ids = { Array.Find(guest.World.GetUnits(0), unit => unit.Owner == guest.State.Seat && unit.Flags == UnitFlags.NoTask).Id };
        int taken = 0;
        while (guest.TrySubmit(new Order(OrderKind.Stop, ids)))
            Assert(++taken < 10_000, "no limit was met");
        Assert(taken > 0);
        Equal(ErrorCode.LimitExceeded, Throws<InstepException>(() => guest.Submit(new Order(OrderKind.Stop, ids))).Code);
    }

    [Test]
    private static void AFrameOfAMatchOrAReplayMakesNoGarbage()
    {
        Assert(Garbage(() => GC.KeepAlive(new byte[64]), 1000) >= 64_000, "this runtime does not count allocations");
        using Rules plain = Rules.Builtin("skirmish");
        using Rules clear = plain.WithValue("match.fog", "false");
        using Rules rules = clear.WithValue("match.rule_step", "true");
        var news = new WorldEvent[1024];
        int events = 0, steps = 0, orders = 0;
        void Prepare(Runner runner)
        {
            runner.OnRuleStep = step => steps += 1 + step.GetEvents(ref news).Length;
            runner.World.Events.Any += _ => events++;
        }
        using Table table = new Table(config => config.Rules = rules, Prepare).Open(ticks: 400).Start();
        Match match = table.Guest;
        match.Events.Any += _ => events++;
        var view = new View { Layout = Layout.Unity, Group = Grouping.KindAndOwner };
        var tinted = new View { Colours = new[] { new Colour { Owner = 1 } } };
        var (matrices, floats, batches, units, fog) = (new Matrix4x4[999], new float[9999], new Batch[99], new Unit[999], new Fog[0]);
        uint[] ids = { Array.Find(match.World.GetUnits(0), unit => unit.Owner == match.State.Seat && unit.Flags == UnitFlags.NoTask).Id };
        void Draw(World world, float fraction)
        {
            view.GetTransforms(world, fraction, ref matrices);
            tinted.GetTransforms(world, fraction, ref floats);
            view.GetBatches(world, ref batches);
            view.GetUnits(world, ref units);
            world.GetFog(1, ref fog);
            world.Pick(1, view.ToMap(view.ToScene(world, units[0].Position)), slack: 1);
        }
        void Frame()
        {
            table.Frame();
            Draw(match.World, match.State.Fraction);
            match.TrySubmit(new Order(OrderKind.Stop, default));
            if (match.State.PendingOrders == 0 && match.TrySubmit(new Order(OrderKind.Move, ids) { Position = new MapPoint(9, 9) }))
                orders++;
        }
        // Buffers grow to fit the busiest frame so far, and none is busier than the start.
        Garbage(Frame, 100);
        (events, steps, orders) = (0, 0, 0);
        Equal(0, Garbage(Frame, 1500));
        Assert(events > 0 && steps >= 500 && orders > 50, $"{events} events, {steps} steps, {orders} orders");

        table.Finish();
        using Replay replay = Replay.Parse(match.GetReplay());
        using var playback = new Playback(replay, new PlaybackConfig { GameId = "" });
        Prepare(playback);
        void Watch()
        {
            playback.Update(0.05);
            Draw(playback.World, playback.State.Fraction);
        }
        Garbage(Watch, 20);
        Equal(0, Garbage(Watch, 300));
        Assert(playback.State.Tick > 100);
    }
}
