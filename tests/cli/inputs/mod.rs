//! Files as people, agents and broken jobs leave them.
