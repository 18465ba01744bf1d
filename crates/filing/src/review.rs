//! What the owner does with a line of the ledger: accept it, or rename its file.

use nisse_store::{Filing, FilingId, Intent, Purpose, Standing, State};
use nisse_work::{Crew, Priority};

use crate::error::{Error, Result};
use crate::moves::{Ledger, stamp};
use crate::naming::FileName;
use crate::sets::Sets;

const LONGEST_NAME: usize = 255;

impl Ledger {
    /// The filing with this number, if its file is still filed. The owner may have moved it by hand.
    pub fn in_place(&self, id: FilingId) -> Result<Filing> {
        self.recover()?;
        let find = || self.store().filing(id)?.ok_or(Error::NoFiling(id.0));
        if stamp(&find()?.file.place)?.is_none() {
            self.follow_owner(&Crew::new(Priority::Normal))?;
        }
        match find()? {
            filing if filing.state == State::Filed => Ok(filing),
            filing if filing.state.is_in_place() => {
                Err(Error::Refused("it is in one of your own folders, where nisse moves nothing"))
            }
            filing => Err(Error::Missing(filing.file.place)),
        }
    }

    /// Takes the mark off a filing that wanted a look.
    pub fn accept(&self, id: FilingId) -> Result<()> {
        Ok(self.store().accept(self.store().filing(id)?.ok_or(Error::NoFiling(id.0))?.bundle)?)
    }

    /// Puts that mark back.
    pub fn unaccept(&self, id: FilingId) -> Result<()> {
        Ok(self.store().want_look(self.in_place(id)?.id, None)?)
    }

    /// Gives a filed file another name in its folder. It keeps its extension.
    pub fn rename(&self, id: FilingId, name: &str) -> Result<()> {
        let filing = self.in_place(id)?;
        let (from, name) = (filing.file.place.clone(), name.trim());
        let name = match (1..LONGEST_NAME).contains(&name.len()) {
            true => FileName::of(from.file_name().unwrap_or_default()).retyped(name),
            false => name.into(),
        };
        let spelled = name.to_string_lossy();
        if spelled.is_empty()
            || spelled.starts_with('.')
            || spelled.contains(|letter: char| letter == '/' || letter.is_control())
            || name.len() > LONGEST_NAME
        {
            return Err(Error::Refused("a name is 1 to 255 bytes long, does not start with a dot, and has no slash"));
        }
        if Sets::new(self).of(&filing)?.len() > 1 {
            return Err(Error::Refused("it belongs with other files, which find it by its name"));
        }
        let (to, stamp) = (from.with_file_name(name), stamp(&from)?.ok_or_else(|| Error::Missing(from.clone()))?);
        if to != from {
            self.move_filed(&[Intent { filing: id, purpose: Purpose::Refile, from, to, staged: None, stamp }])?;
            self.store().mark_owners_name(id)?;
            self.store().set_standing(id, Standing::Unread, stamp)?;
        }
        Ok(())
    }
}
