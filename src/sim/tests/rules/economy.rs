//! Gathering, trade, gifts, income, pickups and bounties.

use super::*;

const WOOD: ResourceId = ResourceId(1);

fn market_town(settings: &str) -> Arena {
    let rules = format!(
        "resources = ['gold', 'wood']
        match = {{ fog = false, {settings} }}
        [units]
        miner = {{ gathers = {{ resources = 'gold', load = 10, time = 1 }}, collects = true }}
        seam = {{ footprint = 2, deposit.gold = 25 }}
        grove = {{ footprint = 2, deposit.wood = 25 }}
        hall = {{ footprint = 2, depot = 'gold', trains = 'miner' }}
        mill = {{ footprint = 2, depot = 'wood' }}
        market = {{ footprint = 2, market = true }}
        dock = {{ footprint = 2, market = true, on_shore = true }}
        cart = {{ trade.wood = 6, speed = 10 }}
        cog = {{ like = 'cart', domain = 'water' }}
        farm = {{ footprint = 2, income.wood = 3 }}
        coin = {{ speed = 0, pickup.gold = 20 }}
        hunter = {{ damage = 100 }}
        stag = {{ bounty = {{ gold = 5, wood = 2 }} }}"
    );
    let mut map = open_map();
    Arena::paint(&mut map, [0, 50, 64, 14], crate::map::Terrain::Water);
    arena_on(&rules, map, TWO_AGAINST_ONE)
}

fn town() -> Arena {
    market_town("gifts = true")
}

fn earnings(arena: &Arena) -> Vec<i32> {
    arena.raised(EventKind::Earned).iter().map(|event| event.amount).collect()
}

#[test]
fn a_gatherer_carries_loads_home_until_the_deposits_nearby_are_spent() {
    let mut arena = town();
    arena.put("hall", 0, 10, 20);
    let [first, _, distant] = [16, 19, 40].map(|x| arena.put_for("seam", Owner::NEUTRAL, x, 20));
    let miner = arena.put("miner", 0, 12, 20);
    arena.tell(0, Command::Gather(first), &[miner]);
    arena.run_until(1500, |arena| arena.unit(miner).is_idle());
    assert_eq!((earnings(&arena), arena.gold_of(0)), (vec![10, 10, 5, 10, 10, 5], 50));
    assert_eq!(arena.every("seam"), [distant]);
}

#[test]
fn a_load_takes_its_time_and_goes_to_the_seats_own_depot_for_that_resource() {
    let mut arena = town();
    let seam = arena.put_for("seam", Owner::NEUTRAL, 20, 20);
    let miner = arena.put("miner", 0, 21.5, 20);
    arena.put("mill", 0, 20, 24);
    arena.put("hall", 1, 20, 16);
    arena.put("hall", 0, 35, 20);
    arena.order(0, Command::Gather(seam), &[miner]);
    assert_eq!(arena.run_until(30, |arena| arena.unit(miner).cargo() == Some((GOLD, 10))), 20);
    assert_eq!((arena.unit(seam).cargo(), arena.gold_of(0)), (Some((GOLD, 15)), 0));
    arena.run_until(200, |arena| arena.gold_of(0) == 10);
    assert!(arena.is_near(miner, 33.5, 20));
}

#[test]
fn only_a_fitting_deposit_that_is_nobody_elses_can_be_gathered() {
    let mut arena = town();
    let (miner, hunter) = (arena.put("miner", 0, 5, 5), arena.put("hunter", 0, 7, 5));
    let (grove, allys) =
        (arena.put_for("grove", Owner::NEUTRAL, 20, 20), arena.put("seam", 1, 9, 9));
    arena.refuses(0, Command::Gather(grove), &[miner], Refusal::WrongTarget);
    arena.refuses(0, Command::Gather(grove), &[hunter], Refusal::Unable);
    arena.refuses(0, Command::Gather(allys), &[miner], Refusal::NotYours);
}

#[test]
fn a_rally_on_a_deposit_sets_new_workers_to_it() {
    let mut arena = town();
    let (hall, seam) =
        (arena.put("hall", 0, 10, 20), arena.put_for("seam", Owner::NEUTRAL, 16, 20));
    arena.tell(0, Command::Rally(point(16, 20), seam), &[hall]);
    arena.tell(0, arena.train("miner"), &[hall]);
    arena.run_until(400, |arena| arena.gold_of(0) == 10);
}

#[test]
fn an_order_queued_behind_gathering_or_trade_follows_the_load_in_hand() {
    for (kind, home, far) in [("miner", "hall", "seam"), ("cart", "market", "market")] {
        let mut arena = town();
        arena.put(home, 0, 10, 20);
        let (unit, far) = (arena.put(kind, 0, 12, 20), arena.put(far, 0, 20, 20));
        let work = if kind == "cart" { Command::Trade } else { Command::Gather };
        arena.tell(0, work(far), &[unit]);
        arena.queue(0, Command::Move(point(12, 30)), unit);
        arena.run_until(400, |arena| arena.is_near(unit, 12, 30));
        assert_eq!(earnings(&arena).len(), 1);
    }
}

/// What seat 0's first two trips earn, between its own market and one of `partner` this far away.
fn trips(trader: &str, market: &str, partner: u8, distance: i32) -> Vec<i32> {
    let mut arena = town();
    arena.put(market, 0, 10, 49);
    let far = arena.put(market, partner, 10 + distance, 49);
    let trader = arena.put(trader, 0, 12, if trader == "cog" { 51 } else { 47 });
    arena.tell(0, Command::Trade(far), &[trader]);
    arena.run_until(600, |arena| earnings(arena).len() == 2);
    let wood = [0, 1].map(|seat| arena.world.seat(seat).unwrap().bank[WOOD.index()]);
    assert_eq!(wood, [earnings(&arena).iter().sum(), 0]);
    earnings(&arena)
}

#[test]
fn trade_pays_by_distance_and_double_at_a_teammates_market_or_dock() {
    for (trader, market) in [("cart", "market"), ("cog", "dock")] {
        assert_eq!(trips(trader, market, 0, 20), [12, 12]);
        assert_eq!(trips(trader, market, 0, 40), [24, 24]);
        assert_eq!(trips(trader, market, 1, 20), [24, 24]);
    }
}

#[test]
fn trade_with_an_enemy_is_refused_even_from_a_sealed_turn() {
    for (trader, market) in [("cart", "market"), ("cog", "dock")] {
        let mut arena = town();
        arena.put(market, 0, 10, 49);
        let (trader, enemys) = (arena.put(trader, 0, 12, 49), arena.put(market, 2, 30, 49));
        arena
            .world
            .submit_sealed(0, &Order::new(Command::Trade(enemys), [trader]).to_bytes().unwrap());
        arena.run(200);
        assert_eq!(arena.refusals(), [Refusal::TargetIsNotAlly as u32]);
        assert!(earnings(&arena).is_empty());
    }
}

#[test]
fn trade_needs_two_markets_and_ends_when_one_turns_hostile() {
    let mut arena = town();
    let (cart, cog) = (arena.put("cart", 0, 12, 20), arena.put("cog", 0, 12, 55));
    let (far, hall) = (arena.put("market", 1, 40, 20), arena.put("hall", 1, 40, 30));
    arena.refuses(0, Command::Trade(far), &[cart], Refusal::NoHomeMarket);
    arena.put("market", 0, 10, 20);
    arena.refuses(0, Command::Trade(hall), &[cart], Refusal::WrongTarget);
    arena.refuses(0, Command::Trade(far), &[cog], Refusal::WrongTarget);
    arena.tell(0, Command::Trade(far), &[cart]);
    arena.world.change_owner(far.slot(), Owner::seat(2));
    arena.run(200);
    assert!(earnings(&arena).is_empty() && arena.unit(cart).is_idle());
}

#[test]
fn a_gift_goes_from_ones_own_bank_to_a_teammate_only() {
    let mut arena = town();
    arena.set_gold(0, 100);
    for (to, amount, reason) in [
        (2, 10, Refusal::TargetIsNotAlly),
        (0, 10, Refusal::WrongTarget),
        (7, 10, Refusal::WrongTarget),
        (1, 101, Refusal::CannotAfford),
        (1, -10, Refusal::Malformed),
    ] {
        arena.refuses(0, Command::Give(to, GOLD, amount), &[], reason);
    }
    arena.tell(0, Command::Give(1, GOLD, 30), &[]);
    assert_eq!([0, 1, 2].map(|seat| arena.gold_of(seat)), [70, 30, 0]);
}

#[test]
fn income_is_the_basic_one_plus_that_of_the_seats_and_the_teams_buildings() {
    let mut arena = market_town("income = { gold = 2, wood = 1 }, income_every = 2");
    arena.put("farm", 0, 10, 10);
    arena.put_for("farm", Owner::team(0), 20, 10);
    arena.run(119);
    let banks: Vec<_> = arena.world.seats().iter().map(|seat| &seat.bank[..2]).collect();
    assert_eq!(banks, [[4, 14], [4, 8], [4, 2]]);
}

#[test]
fn a_pickup_pays_only_a_collector_that_touches_it() {
    let mut arena = town();
    let coin = arena.put_for("coin", Owner::NEUTRAL, 20, 20);
    let [stag, miner] = ["stag", "miner"].map(|kind| arena.put(kind, 0, 15, 20));
    arena.walk(stag, 25, 20);
    assert_eq!((arena.gold_of(0), arena.health_of(coin)), (0, 100));
    arena.walk(miner, 23, 20);
    assert_eq!((arena.gold_of(0), arena.health_of(coin)), (20, 0));
}

#[test]
fn a_bounty_goes_to_the_killers_seat() {
    let mut arena = town();
    arena.put("hunter", 1, 20, 20);
    arena.put("stag", 2, 21, 20);
    arena.run(20);
    let banks: Vec<_> = arena.world.seats().iter().map(|seat| &seat.bank[..2]).collect();
    assert_eq!(banks, [[0, 0], [5, 2], [0, 0]]);
    assert_eq!((arena.world.seats()[1].kills, arena.world.seats()[2].losses), (1, 1));
}

/// Ties between equal ways and the rounding of a step cost a trip two ticks at most.
#[test]
fn the_eight_images_of_a_base_gather_alike_to_within_a_load() {
    let rules = crate::rules::Rulebook::builtin("skirmish").unwrap().rules("-nc-sf").unwrap();
    let mut arena = super::tug::seated(rules, &["crown"; 8], "");
    for seat in 0..8 {
        let start = arena.world.seat(seat).unwrap().start;
        let is_home = |&unit: &UnitId| arena.place_of(unit).is_within(Fx::from_int(14), start);
        let deposits = [arena.every("gold_seam"), arena.every("grove")].concat();
        let workers = arena.every("yeoman").into_iter().filter(is_home);
        let jobs: Vec<_> = workers.zip(deposits.into_iter().filter(is_home)).collect();
        for (worker, deposit) in jobs {
            arena.order(seat, Command::Gather(deposit), &[worker]);
        }
    }
    arena.run(3000);
    let earned = arena.world.seats().iter().map(|seat| seat.earned.iter().sum::<i32>());
    let (least, most) = (earned.clone().min().unwrap(), earned.max().unwrap());
    assert!(least > 1000 && most - least <= 10, "{least} to {most}");
}
