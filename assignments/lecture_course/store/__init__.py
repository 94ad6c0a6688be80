"""Read and write each kind of file that a course folder keeps."""
