// Google's clients would otherwise look for a metadata server and a default project.
process.env.METADATA_SERVER_DETECTION = 'none';
process.env.GOOGLE_CLOUD_PROJECT = 'vts-dashboard-test';
