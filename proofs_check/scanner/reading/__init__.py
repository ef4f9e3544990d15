"""From the sides of relations to trees, leniently, with declarations inferred from the whole paper."""
