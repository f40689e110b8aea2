use proptest::prelude::*;

use super::*;
use crate::codec;
use crate::error::ErrorKind;

const TWO_A_SIDE: [u8; 4] = [0, 0, 1, 1];
const FOUR_A_SIDE: [u8; 8] = [0, 0, 0, 0, 1, 1, 1, 1];
const SCHEDULE: Schedule = Schedule { people: 1, countdown_ms: 3000, draft_pick_ms: 20_000 };

fn cookbook(code: &str) -> Result<(String, Terms)> {
    let mut terms = Terms::of_factions(5, 4);
    match code {
        "" => {}
        "random" => terms.mode = FactionMode::Random,
        "mirror" => terms.mode = FactionMode::Mirrored,
        "draft" => terms.mode = FactionMode::Drafted,
        "shared" => terms.shared_factions = true,
        "three factions" => terms.factions = 3,
        "best of 3" => terms.best_of = 3,
        _ => return Err(ErrorKind::InvalidRules.because("no such recipe")),
    }
    Ok((code.to_owned(), terms))
}

fn room(recipe: &str, teams: &[u8], people: MemberId) -> Room {
    let mut room = Room::default();
    room.set_leader(0);
    (0..people).for_each(|member| room.join(member, &format!("P{member}")));
    let seats = teams.iter().map(|&team| Seat::empty(team)).collect();
    room.open(Room::new(cookbook(recipe).unwrap(), SCHEDULE, 7, seats).unwrap());
    room
}

impl Room {
    fn join(&mut self, member: MemberId, name: &str) {
        self.admit(member, name.to_owned(), Vec::new(), true);
    }

    fn grant(&mut self, by: MemberId, request: Request) {
        self.ask(by, &request, &cookbook).unwrap();
    }

    fn refusal(&mut self, by: MemberId, request: Request) -> String {
        let before = self.clone();
        let error = self.ask(by, &request, &cookbook).unwrap_err();
        assert_eq!(*self, before);
        error.to_string()
    }

    fn faction(&self, member: MemberId, faction: u16) -> Request {
        Request::Faction { seat: self.seat_of(member).unwrap(), faction: Some(faction) }
    }

    fn ready_all(&mut self) {
        let members: Vec<_> = self.players().map(|person| person.member).collect();
        members.into_iter().for_each(|member| self.grant(member, Request::Ready(true)));
    }

    fn start(&mut self) -> Vec<u16> {
        self.ready_all();
        self.elapse(3000);
        assert_eq!(self.phase, Phase::Playing);
        self.lineup.seats.iter().map(|seat| seat.picks.faction.unwrap()).collect()
    }
}

fn all_differ(factions: &[u16]) -> bool {
    (1..factions.len()).all(|at| !factions[..at].contains(&factions[at]))
}

#[test]
fn a_newcomer_sits_on_the_side_with_fewer_people_and_can_move_until_ready() {
    let mut room = room("", &FOUR_A_SIDE, 3);
    assert_eq!([0, 1, 2].map(|member| room.seat_of(member)), [Some(0), Some(4), Some(1)]);
    room.grant(1, room.faction(1, 3));
    assert_eq!(room.refusal(1, Request::Sit(0)), "seat 1 is taken");
    room.grant(1, Request::Sit(2));
    assert_eq!((room.seats[2].picks.faction, room.seats[4].picks.faction), (Some(3), None));
    (3..5).for_each(|member| room.join(member, "late"));
    assert_eq!([3, 4].map(|member| room.seat_of(member)), [Some(4), Some(5)]);
    room.grant(1, Request::Ready(true));
    assert!(room.refusal(1, Request::Sit(7)).contains("you are ready"));
}

#[test]
fn a_full_or_playing_room_lets_newcomers_watch_until_there_is_a_seat() {
    let mut full = room("", &[0, 1], 3);
    assert_eq!(full.spectators.len(), 1);
    assert_eq!(full.refusal(2, Request::Ready(true)), "a spectator has no seat");
    full.grant(2, Request::Chat("good luck".into()));
    let mut playing = room("", &TWO_A_SIDE, 1);
    playing.start();
    playing.join(1, "late");
    assert_eq!((playing.seat_of(1), playing.phase), (None, Phase::Playing));
    playing.finish(None);
    assert_eq!(playing.seat_of(1), Some(2));
}

#[test]
fn ready_is_refused_while_a_teammate_has_the_same_faction() {
    let mut room = room("", &TWO_A_SIDE, 3);
    (0..3).for_each(|member| room.grant(member, room.faction(member, 2)));
    room.grant(1, Request::Ready(true));
    let reason = room.refusal(2, Request::Ready(true));
    assert_eq!(reason, "teammates need different factions, and P0 in seat 1 has that one");
    room.refusal(0, Request::Faction { seat: 3, faction: Some(2) });
    room.grant(2, room.faction(2, 4));
    assert_eq!(room.start()[..3], [2, 4, 2]);
}

#[test]
fn a_clash_is_allowed_by_the_recipe_or_when_the_team_outnumbers_the_factions() {
    for recipe in ["shared", "three factions"] {
        let mut room = room(recipe, &FOUR_A_SIDE, 8);
        (0..8).for_each(|member| room.grant(member, room.faction(member, 1)));
        assert_eq!(room.start(), [1; 8]);
    }
}

#[test]
fn the_game_waits_for_its_people_and_the_countdown_can_be_called_off() {
    let mut room = room("", &TWO_A_SIDE, 1);
    room.schedule.people = 2;
    room.ready_all();
    assert_eq!(room.phase, Phase::Lobby);
    room.join(1, "second");
    room.ready_all();
    room.elapse(2999);
    assert_eq!((room.phase, room.timer_ms), (Phase::Countdown, 1));
    room.grant(1, Request::Ready(false));
    room.elapse(10_000);
    assert_eq!(room.phase, Phase::Lobby);
    room.grant(1, Request::Ready(true));
    room.dismiss(0);
    room.elapse(3000);
    assert_eq!(room.phase, Phase::Playing);
    let people: Vec<_> = room.lineup.seats.iter().map(Seat::member).collect();
    assert_eq!(people, [None, None, Some(1), None]);
}

#[test]
fn the_dice_avoid_clashes_and_a_mirror_gives_both_sides_the_same() {
    let mut seen = Vec::new();
    for seed in 0..20 {
        let [mut random, mut mirror] = ["random", "mirror"].map(|it| room(it, &FOUR_A_SIDE, 2));
        (random.seed, mirror.seed) = (seed, seed);
        assert!(random.refusal(0, random.faction(0, 1)).contains("dice"));
        let (rolled, mirrored) = (random.start(), mirror.start());
        assert!(rolled.chunks(4).chain(mirrored.chunks(4)).all(all_differ));
        assert_eq!(mirrored[..4], mirrored[4..]);
        seen.push(rolled[0]);
    }
    assert!((0..5).all(|faction| seen.contains(&faction)));
}

#[test]
fn a_draft_runs_one_two_two_one_across_all_seats() {
    let mut room = room("draft", &FOUR_A_SIDE, 8);
    room.ready_all();
    let mut order = Vec::new();
    while let Some(seat) = room.drafting_seat() {
        let member = room.seats[usize::from(seat)].member().unwrap();
        let other = (member + 1) % 8;
        assert!(room.refusal(other, room.faction(other, 0)).contains("not your turn"));
        if seat % 4 > 0 {
            assert!(room.refusal(member, room.faction(member, 0)).contains("different factions"));
        }
        room.grant(member, room.faction(member, u16::from(seat % 4)));
        order.push(seat);
    }
    assert_eq!(order, [0, 4, 5, 1, 2, 6, 7, 3]);
    assert_eq!(room.start(), [0, 1, 2, 3, 0, 1, 2, 3]);
}

#[test]
fn in_a_draft_the_ai_picks_at_once_and_the_dice_when_time_runs_out() {
    let mut room = room("draft", &TWO_A_SIDE, 2);
    room.ready_all();
    room.elapse(19_999);
    assert_eq!(room.drafting_seat(), Some(0));
    room.elapse(1);
    assert_eq!((room.drafting_seat(), room.timer_ms), (Some(2), 20_000));
    room.grant(1, room.faction(1, 4));
    assert_eq!(room.phase, Phase::Countdown);
    let drafted = room.start();
    assert!(drafted.chunks(2).all(all_differ));
    room.finish(Some(0));
    room.grant(0, Request::Rematch);
    assert_eq!(room.start(), drafted);
}

#[test]
fn a_series_keeps_score_and_a_rematch_returns_everyone_ready() {
    let mut room = room("best of 3", &TWO_A_SIDE, 2);
    room.grant(1, room.faction(1, 3));
    room.start();
    let mut seeds = vec![];
    for winner in [Some(1), None, Some(0), Some(1)] {
        assert_eq!((room.series_winner(), room.lineup.seats[2].picks.faction), (None, Some(3)));
        assert!(!seeds.contains(&room.lineup.seed));
        seeds.push(room.lineup.seed);
        room.finish(winner);
        assert!(room.refusal(1, Request::Rematch).contains("leader"));
        if room.series_winner().is_none() {
            room.grant(0, Request::Rematch);
            room.elapse(3000);
            assert_eq!(room.phase, Phase::Playing);
        }
    }
    assert_eq!((room.series_winner(), room.wins(0), room.wins(1)), (Some(1), 1, 2));
    room.grant(0, Request::Reopen);
    assert_eq!((room.phase, room.wins(1), seeds[0]), (Phase::Lobby, 0, 7));
}

#[test]
fn only_the_leader_arranges_and_a_change_asks_everyone_again() {
    let mut room = room("", &FOUR_A_SIDE, 3);
    for request in [Request::Recipe("draft".into()), Request::Layout(vec![0; 4]), Request::Kick(2)]
    {
        assert!(room.refusal(1, request).contains("leader"));
    }
    assert_eq!(room.refusal(0, Request::Recipe("?".into())), "no such recipe");
    assert!(room.refusal(0, Request::Layout(vec![0, 1])).contains("3 people"));
    room.grant(1, Request::Ready(true));
    room.grant(0, Request::Layout(vec![0, 1, 2]));
    assert_eq!((room.seat_of(1), room.person(1).unwrap().ready), (Some(2), false));
}

#[test]
fn chat_and_seat_data_are_refused_one_byte_past_their_limits() {
    let mut room = room("", &TWO_A_SIDE, 1);
    room.grant(0, Request::Chat("x".repeat(512)));
    assert!(room.refusal(0, Request::Chat("x".repeat(513))).contains("limit is 512"));
    room.grant(0, Request::Data { seat: 0, data: vec![1; 1024] });
    assert!(room.refusal(0, Request::Data { seat: 0, data: vec![1; 1025] }).contains("1024"));
}

#[test]
fn a_resumed_room_gives_people_their_old_seats_and_keeps_the_picks() {
    let mut old = room("random", &TWO_A_SIDE, 3);
    let factions = old.start();
    let terms = old.terms().clone();
    let mut room = Room::resumed(old.series(), terms, SCHEDULE).unwrap();
    room.join(0, "P1");
    room.join(1, "a friend");
    assert_eq!([0, 1].map(|member| room.seat_of(member)), [Some(2), Some(0)]);
    assert!(room.refusal(0, Request::Perk { seat: 2, perk: None }).contains("resumed"));
    room.grant(1, Request::Sit(1));
    assert_eq!(room.start(), factions);
}

#[test]
fn a_save_keeps_the_score_and_the_seeds_of_the_games_to_come() {
    let mut old = room("best of 3", &TWO_A_SIDE, 3);
    old.start();
    old.finish(Some(1));
    old.grant(0, Request::Reopen);
    old.start();
    let stored = codec::encode(&old.series());
    let series = codec::decode::<Series, 4096>(&stored).unwrap();
    let room = Room::resumed(series, old.terms().clone(), SCHEDULE).unwrap();
    assert_eq!((room.wins(0), room.wins(1), room.games_played()), (0, 1, 1));
    assert_eq!((room.recipe(), room.seed), (old.recipe(), old.seed));
    assert_eq!(room.lineup().seed, old.lineup().seed);
}

fn any_request() -> impl Strategy<Value = Request> {
    let recipes = vec!["", "random", "mirror", "draft", "three factions"];
    prop_oneof![
        1 => (0..9u8).prop_map(Request::Sit),
        3 => (0..9u8, proptest::option::of(0..6u16))
            .prop_map(|(seat, faction)| Request::Faction { seat, faction }),
        8 => Just(Request::Ready(true)),
        1 => proptest::collection::vec(0..3u8, 0..10).prop_map(Request::Layout),
        1 => proptest::sample::select(recipes).prop_map(|code| Request::Recipe(code.into())),
        1 => Just(Request::Rematch),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_traffic_leaves_a_sound_room_and_a_refusal_changes_nothing(
        traffic in proptest::collection::vec((0..3u8, 0..8u8, any_request()), 0..200),
    ) {
        let mut room = room("", &TWO_A_SIDE, 2);
        for (member, happening, request) in traffic {
            let before = room.clone();
            match happening {
                0 if room.person(member).is_none() => room.join(member, "back"),
                0 => room.dismiss(member),
                1 if room.phase == Phase::Playing => room.finish(Some(0)),
                1 => room.elapse(20_000),
                _ if room.ask(member, &request, &cookbook).is_ok() => {}
                _ => prop_assert_eq!(&room, &before),
            }
            prop_assert_eq!(room.check_sense(), Ok(()));
            let copy = codec::decode::<Room, { 1 << 20 }>(&codec::encode(&room));
            prop_assert_eq!(copy.as_ref(), Ok(&room));
        }
    }
}
