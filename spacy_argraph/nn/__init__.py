"""Plain torch modules that know no `Doc`."""
