"""The commands of `roomsmith-trainer`. Each imports what it needs only when it runs."""
