"""Rule-made rooms. They only make training views, and never run at design time."""
