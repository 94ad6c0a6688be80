"""From an LMS's bulk download to each student's attempts."""
