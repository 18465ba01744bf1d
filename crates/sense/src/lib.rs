//! Senses whether the owner is present, and how the machine is doing.
