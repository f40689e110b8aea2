//! The rules, map and saved game of a room: held, offered to guests, or fetched from the host.

use std::sync::Arc;

use super::Game;
use super::table::{Charter, Resumption, TABLE_LIMIT};
use crate::codec;
use crate::error::{ErrorKind, Result, ensure};
use crate::map::Map;
use crate::owner::MAX_PLAYERS;
use crate::room::Terms;
use crate::rules::{Rulebook, Rules};
use crate::session::Session;

/// Where a room's rules come from.
#[derive(Clone)]
enum Source {
    Book(Rulebook),
    Resolved(Arc<Rules>),
}

#[derive(Default)]
pub(super) struct Files {
    /// With their hash, which ignores the layout of a file.
    rules: Option<(Source, u64)>,
    pub map: Option<Arc<Map>>,
    pub resumption: Option<Resumption>,
    fetching: Option<u64>,
}

impl Source {
    fn hashed(self) -> (Self, u64) {
        let hash = match &self {
            Self::Book(book) => book.hash(),
            Self::Resolved(rules) => rules.hash(),
        };
        (self, hash)
    }

    fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Book(book) => [vec![0], codec::encode(&(book.text(), book.overrides()))].concat(),
            Self::Resolved(rules) => [vec![1], rules.to_bytes()].concat(),
        }
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0, book @ ..] => {
                let (text, overrides) = codec::decode::<(String, Vec<String>), TABLE_LIMIT>(book)?;
                Rulebook::parse(&text, "rules file")?.with_overrides(&overrides).map(Self::Book)
            }
            [1, rules @ ..] => Ok(Self::Resolved(Arc::new(Rules::from_bytes(rules)?))),
            _ => Err(ErrorKind::Corrupt.because("they are in no known form")),
        }
    }
}

impl Files {
    pub fn new(game: &Game, map: Option<Arc<Map>>, resumption: Option<Resumption>) -> Self {
        let source = match game {
            Game::Rulebook(book) => Some(Source::Book(book.clone())),
            Game::Rules(rules) => Some(Source::Resolved(rules.clone())),
            Game::AnyRules | Game::Own(_) => None,
        };
        Self { rules: source.map(Source::hashed), map, resumption, fetching: None }
    }

    pub fn rules_hash(&self) -> Option<u64> {
        self.rules.as_ref().map(|&(_, hash)| hash)
    }

    pub fn rulebook(&self) -> Option<&Rulebook> {
        if let Some((Source::Book(book), _)) = &self.rules { Some(book) } else { None }
    }

    /// Offers what is held, and returns the names of rules, map and saved game.
    pub fn offer(&self, session: &mut Session) -> [Option<u64>; 3] {
        let rules = self.rules.as_ref().map(|(source, _)| source.to_bytes());
        let map = self.map.as_deref().map(Map::to_bytes);
        let resumption = self.resumption.as_ref().map(codec::encode);
        [rules, map, resumption].map(|bytes| Some(session.offer(bytes?.into())))
    }

    pub fn missing(&self, charter: &Charter) -> Option<u64> {
        let rules = charter.rules.filter(|_| self.rules_hash() != charter.rules_hash);
        let map = charter.map.filter(|_| self.map.is_none());
        rules.or(map).or(charter.resumption.filter(|_| self.resumption.is_none()))
    }

    pub fn fetch(&mut self, file: u64, session: &mut Session) {
        if self.fetching.replace(file) != Some(file) {
            session.fetch(file);
        }
    }

    pub fn receive(&mut self, charter: &Charter, file: u64, bytes: Option<&[u8]>) -> Result<()> {
        let bytes = bytes.ok_or_else(|| {
            ErrorKind::Network.because("the host no longer has the room's rules, map or saved game")
        })?;
        if charter.rules == Some(file) {
            let source = Source::from_bytes(bytes).map_err(|it| it.within("the host's rules"))?;
            self.rules = Some(source.hashed());
            let is_same = self.rules_hash() == charter.rules_hash;
            ensure!(
                is_same,
                Incompatible,
                "the host's rules file gives other rules here than there"
            );
        } else if charter.map == Some(file) {
            let map = Map::from_bytes(bytes).map_err(|it| it.within("the host's map"))?;
            self.map = Some(Arc::new(map));
        } else {
            let saved = Resumption::from_bytes(bytes);
            self.resumption = Some(saved.map_err(|it| it.within("the host's saved game"))?);
        }
        Ok(())
    }

    /// The rules under a recipe.
    pub fn cook(&self, recipe: &str) -> Result<Arc<Rules>> {
        match &self.rules {
            Some((Source::Book(book), _)) => book.rules(recipe).map(Arc::new),
            Some((Source::Resolved(rules), _)) if ["", &rules.recipe].contains(&recipe) => {
                Ok(rules.clone())
            }
            Some(_) => Err(ErrorKind::Refused
                .because("these rules came without their file, so the recipe cannot change")),
            None => Err(ErrorKind::WrongState.because("this match has no rules file")),
        }
    }

    /// A recipe's canonical code, and what it allows on this room's map.
    pub fn terms(&self, recipe: &str) -> Result<(String, Terms)> {
        let rules = self.cook(recipe)?;
        self.map.iter().try_for_each(|map| rules.map.check_commands(map))?;
        let play = &rules.play;
        let terms = Terms {
            min_seats: play.min_seats,
            max_seats: play
                .max_seats
                .min(self.map.as_deref().map_or(MAX_PLAYERS, Map::seat_cap) as u8),
            sides: play.sides,
            factions: rules.factions.len() as u16,
            perks: rules.perks.len() as u16,
            mode: play.faction_mode,
            shared_factions: play.shared_factions,
            best_of: play.best_of,
        };
        Ok((rules.recipe.clone(), terms))
    }
}
