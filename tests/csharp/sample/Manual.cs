#nullable enable
using System;
using Instep;
using UnityEngine;

/// <summary>The fragments that docs/unity.md quotes. They are only compiled.</summary>
internal sealed class Manual
{
    private const uint Blink = 1;

    private CustomOrder[] orders = Array.Empty<CustomOrder>();

    public static void AFrame(Match match, View view, uint[] selectedIds, Action<string, string> Show, Action<ScenePoint> Explode)
    {
        match.Events.Chat += chat => Show(match.Room.GetMemberName(chat.Member), match.EventText);
        match.World.Events.Killed += death => { if (!death.CatchingUp) Explode(view.ToScene(match.World, death.Position)); };

        if (view.CastRay(match.World, Camera.main.ScreenPointToRay(Input.mousePosition), out MapPoint goal))
            match.TrySubmit(new Order(OrderKind.AttackMove, selectedIds) { Position = goal });
    }

    public void ARuleStep(Match match)
    {
        match.OnRuleStep = step =>
        {
            foreach (CustomOrder order in step.GetOrders(ref orders))
                if (order.Id == Blink)
                    step.Place(order.FirstUnit, order.Position);
        };
    }
}
