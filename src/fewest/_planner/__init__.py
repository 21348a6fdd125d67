"""The only place that chooses a method. It chooses by counted work, and never by the clock."""
