"""Path-traced, denoised pictures, through Mitsuba in a process of its own."""
