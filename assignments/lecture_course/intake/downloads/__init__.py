"""Turn an LMS's bulk download into each student's attempts."""
