//! What visitors see and hear.

use super::*;

#[test]
fn a_player_costs_eight_bytes() {
    let course = Course { at: [65_535, 300], step: [-51, 7] };
    let size = |count| {
        let courses = vec![Sighting::new(2048, course); count];
        codec::encode(&News::Tick(9, Changes { courses, ..Changes::default() })).len()
    };
    assert_eq!(size(30) - size(0), 30 * 8);
    assert_eq!(Sighting::new(2048, course).unpack(), (2048, course));
}

#[test]
fn a_crowds_picture_is_the_servers_even_through_jitter() {
    let mut town = Town::new(None, 100);
    assert_eq!(town.seen(0).len(), 100);
    let (delay, jitter) = (Duration::from_millis(40), Duration::from_millis(30));
    town.network.set_conditions(Conditions {
        delay,
        jitter,
        duplicate_percent: 5,
        ..Conditions::default()
    });
    let worst = town.wander(30);
    assert!(worst < 0.01, "{worst} tiles off");
    assert!((2..80).contains(&town.seen(0).len()), "the crowd has spread");

    town.network.set_conditions(Conditions {
        delay,
        jitter,
        loss_percent: 20,
        ..Conditions::default()
    });
    town.wander(10);
    town.network.set_conditions(Conditions { delay, ..Conditions::default() });
    town.run(SECOND);
    for client in 0..100 {
        assert!(town.error(client) < 0.01);
        assert!(!town.clients[client].events.contains(&SquareEvent::Lost));
    }
}

#[test]
fn only_changes_are_sent_and_a_card_only_once() {
    let mut town = Town::new(None, 1);
    town.arrive(1, "game", vec![7; 4096]);
    town.run(SECOND);
    let other = town.id(1);
    assert_eq!(town.clients[0].visit.picture.cards[&other].1.profile, [7; 4096]);
    town.sent.clear();
    for wish in [[127, 0], [-127, 0]] {
        town.clients[1].visit.wish = wish;
        town.run(5 * SECOND);
    }
    let [packets, bytes] = town.sent[&0];
    assert!(packets < 20 && bytes < 500, "{packets} packets of {bytes} bytes");
    use SquareEvent::*;
    assert_eq!(town.clients[0].events[2..], [Appeared(other), Vanished(other), Appeared(other)]);
}

#[test]
fn chat_reaches_those_in_view_of_the_same_game() {
    let mut town = Town::new(None, 3);
    town.arrive(3, "another game", Vec::new());
    town.clients[2].visit.wish = [0, 127];
    town.run(6 * SECOND);
    town.clients[0].visit.say(town.now, "<b>hi</b>").unwrap();
    town.run(SECOND);
    let line = SquareEvent::Chat(town.id(0), "<b>hi</b>".into());
    let heard: Vec<bool> =
        town.clients.iter().map(|client| client.events.contains(&line)).collect();
    assert_eq!(heard, [true, true, false, false]);
    assert_eq!(town.seen(3).len(), 1);

    let (now, visit) = (town.now, &mut town.clients[1].visit);
    assert_eq!(visit.say(now, &"x".repeat(513)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    (0..5).for_each(|_| visit.say(now, &"x".repeat(512)).unwrap());
    assert_eq!(visit.say(now, "x").unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn nobody_outruns_the_walk_or_enters_a_wall() {
    let (mut dice, mut map) = (Dice::new(3, "walls"), Map::filled(12, 9, Terrain::Ground));
    map.terrain.iter_mut().filter(|_| dice.chance(25)).for_each(|tile| *tile = Terrain::Wall);
    let ground = Ground::new(Some(map.clone())).unwrap();
    let (mut course, mut wish, mut tiles) = (ground.entrance(), [0; 2], BTreeMap::new());
    for _ in 0..20_000 {
        if dice.chance(5) {
            wish = step_towards([0; 2].map(|_| dice.between(-128, 128) as i8));
        }
        let next = ground.walk(course, wish);
        assert!(next.distance_squared(course) <= 52 * 52);
        let [x, y] = next.at.map(|part| usize::from(part) / PARTS as usize);
        assert!(x < 12 && map.terrain[y * 12 + x] == Terrain::Ground);
        course = next;
        tiles.insert((x, y), ());
    }
    assert!(tiles.len() > 30, "it went about");
}

#[test]
fn an_identitys_newest_visit_replaces_its_older() {
    let mut town = Town::new(None, 2);
    let key = town.clients[0].visit.picture.cards[&town.id(1)].0;
    town.arrive(1, "game", Vec::new());
    town.run(3 * SECOND);
    assert!(town.clients[1].failure.as_ref().unwrap().to_string().contains("somewhere else"));
    assert_eq!(town.seen(0).len(), 2);
    assert_eq!(town.clients[0].visit.picture.cards[&town.id(2)].0, key);
}

#[test]
fn a_visitor_comes_back_by_itself_after_a_long_frame_or_a_restart() {
    let mut town = Town::new(None, 2);
    town.clients[1].is_frozen = true;
    town.run(12 * SECOND);
    assert_eq!((town.square.head_count(), town.seen(0).len()), (1, 1));
    town.clients[1].is_frozen = false;
    town.run(SECOND);
    assert_eq!(town.seen(1).len(), 2);

    town.square = Square::new(None).unwrap();
    town.run(7 * SECOND);
    assert_eq!(town.seen(0).len(), 2);
    let comings = town.clients[0]
        .events
        .iter()
        .filter(|event| matches!(event, SquareEvent::Entered | SquareEvent::Lost));
    assert!(comings.eq(&[SquareEvent::Entered, SquareEvent::Lost, SquareEvent::Entered]));

    let leaver = &mut town.clients[1];
    leaver.visit.leave(town.now, &mut leaver.end);
    leaver.is_frozen = true;
    town.run(300 * MS);
    assert_eq!(town.seen(0).len(), 1);
}

#[test]
fn a_late_turn_counts_as_an_error() {
    let mut town = Town::new(None, 2);
    town.clients[1].visit.wish = [127, 0];
    town.run(300 * MS);
    assert_eq!(town.clients[0].visit.picture.worst_error, 0.0);
    let late = Conditions { delay: Duration::from_millis(590), ..Conditions::default() };
    town.network.set_link(SERVER, 0, Some(late));
    town.clients[1].visit.wish = [0; 2];
    town.run(SECOND);
    let error = town.clients[0].visit.picture.worst_error;
    assert!((1.9..2.1).contains(&error), "half a second's walk is two tiles, not {error}");
}

#[test]
fn a_server_that_never_answers_is_reported_once() {
    let mut town = Town::new(None, 0);
    town.network.set_link(
        0,
        SERVER,
        Some(Conditions { loss_percent: 100, ..Conditions::default() }),
    );
    town.arrive(0, "game", Vec::new());
    town.run(20 * SECOND);
    town.network.set_link(0, SERVER, None);
    town.run(SECOND);
    assert_eq!(town.clients[0].events[..2], [SquareEvent::Lost, SquareEvent::Entered]);
}

#[test]
fn after_a_halt_of_the_server_walkers_are_shown_where_it_has_them() {
    for halt in [SECOND, 4 * SECOND] {
        let mut town = Town::new(None, 2);
        town.clients[1].visit.wish = [20, 0];
        town.run(SECOND);
        town.now += halt;
        town.run(2 * SECOND);
        assert!(town.error(0) < 0.01 && town.seen(0).len() == 2);
    }
    let course = Course { at: [500, 500], step: [2, -1] };
    assert!(course.foretells(Course { at: [700, 400], ..course }, 100));
    assert!(!course.foretells(Course { at: [700, 400], ..course }, 101));
}
