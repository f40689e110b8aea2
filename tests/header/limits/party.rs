//! Matches of a game's own simulation, on a simulated network.

use super::*;

pub const OWN: InstepOwnSimulation = InstepOwnSimulation {
    size: size_of::<InstepOwnSimulation>() as u32,
    // SAFETY: all zeros are the defaults.
    ..unsafe { std::mem::zeroed() }
};

/// Machines whose simulation does nothing.
pub struct Party {
    network: *mut InstepNetwork,
    pub games: Vec<*mut InstepMatch>,
    pub state: Vec<u8>,
    /// What the last machine's steps have brought, but for empty ticks.
    pub received: Vec<usize>,
}

impl Party {
    pub fn new() -> Self {
        let network = get(|network| unsafe { instep_network_new(1, network) });
        Self { network, games: Vec::new(), state: Vec::new(), received: Vec::new() }
    }

    /// The next machine's.
    pub fn config(&self) -> InstepMatchConfig {
        let (transport, network) = (INSTEP_TRANSPORT_SIMULATED, self.network);
        let (own_simulation, peer_id) = (&OWN, self.games.len() as u64 + 1);
        sized!(InstepMatchConfig { transport, network, peer_id, own_simulation, autoplay: 1 })
    }

    /// Opens a room of eight seats for `people`, after `change` has had its way.
    pub fn host(
        &mut self,
        people: u32,
        change: impl FnOnce(&mut InstepMatchConfig, &mut InstepRoomConfig),
    ) -> InstepResult {
        let (mut config, setup) = (self.config(), &sized!(InstepSetup { seat_count: 8 }));
        let mut room = sized!(InstepRoomConfig { setup, people, countdown_ms: INSTEP_ZERO });
        change(&mut config, &mut room);
        self.add(|game| unsafe { instep_match_host(&config, &room, game) })
    }

    pub fn join(&mut self, config: InstepMatchConfig) {
        let host = self.games[0];
        let invite = text(|text, room, n| unsafe { instep_match_invite(host, text, room, n) });
        let invite = CString::new(invite).unwrap();
        ok(self.add(|game| unsafe { instep_match_join(&config, invite.as_ptr(), game) }));
    }

    fn add(&mut self, open: impl FnOnce(*mut *mut InstepMatch) -> InstepResult) -> InstepResult {
        let mut game = null_mut();
        let result = open(&mut game);
        self.games.extend((result == INSTEP_OK).then_some(game));
        result
    }

    pub fn playing(people: u32) -> Self {
        let mut party = Self::new();
        ok(party.host(people, |_, _| {}));
        (1..people).for_each(|_| party.join(party.config()));
        party.run(2);
        party
    }

    pub fn run(&mut self, seconds: u32) {
        for _ in 0..seconds * 50 {
            ok(unsafe { instep_network_advance(self.network, 20_000) });
            for game in self.games.clone() {
                ok(unsafe { instep_match_update(game, 0) });
                while self.take_step(game) {}
            }
        }
    }

    fn take_step(&mut self, game: *mut InstepMatch) -> bool {
        let (mut step, state) = (sized!(InstepStep {}), self.state.as_ptr().cast());
        ok(unsafe { instep_match_next_step(game, &mut step) });
        match step.kind {
            INSTEP_STEP_SAVE => unsafe {
                if self.state.len() > 256 * MIB {
                    is_over(instep_match_answer_save(game, state, self.state.len()), "256 MiB");
                    self.state.pop();
                }
                ok(instep_match_answer_save(game, state, self.state.len()));
            },
            INSTEP_STEP_LOAD => ok(unsafe { instep_match_answer_load(game, 1) }),
            INSTEP_STEP_HASH => ok(unsafe { instep_match_answer_hash(game, &1, 1) }),
            _ => {}
        }
        if step.data_length > 0 && Some(&game) == self.games.last() {
            self.received.push(step.data_length as usize);
        }
        step.kind != 0
    }

    /// The texts of the chat that waits for the last machine.
    pub fn chat(&self) -> Vec<String> {
        let events = crate::matches::events(*self.games.last().unwrap(), INSTEP_MATCH_EVENT_CHAT);
        events.into_iter().map(|(_, line)| line).collect()
    }
}

impl Drop for Party {
    fn drop(&mut self) {
        self.games.iter().for_each(|&game| unsafe { instep_match_free(game) });
        unsafe { instep_network_free(self.network) };
    }
}
