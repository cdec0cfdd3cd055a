"""Built-in features, on the same API as the add-ons that users write."""
