resource "google_pubsub_topic" "uploads" {
  name       = "vts-uploads"
  depends_on = [google_project_service.apis]
}

resource "google_pubsub_topic" "dead_letters" {
  name       = "vts-uploads-dead-letters"
  depends_on = [google_project_service.apis]
}

# Not an Eventarc trigger, whose subscription can be given neither a deadline nor a dead-letter topic.
resource "google_pubsub_subscription" "ingest" {
  name  = "vts-ingest"
  topic = google_pubsub_topic.uploads.id

  # For a push, this is also how long the request may take.
  ack_deadline_seconds = local.functions.ingest.timeout_seconds

  push_config {
    push_endpoint = "${local.urls.ingest}/"
    oidc_token {
      service_account_email = google_service_account.accounts["push"].email
      audience              = local.urls.ingest
    }
  }

  retry_policy {
    minimum_backoff = "10s"
    maximum_backoff = "600s"
  }

  # The most that Pub/Sub allows, since it also counts each push that Cloud Run turns away while ingest is full. Ingest
  # counts the attempts that reach it, and sets an upload aside much sooner.
  dead_letter_policy {
    dead_letter_topic     = google_pubsub_topic.dead_letters.id
    max_delivery_attempts = 100
  }

  # By default, a month without uploads would delete the subscription.
  expiration_policy {
    ttl = ""
  }

  depends_on = [google_cloud_run_v2_service_iam_member.invokers]
}

# The ingest function notes on the upload that it was given up, and the scheduled job takes it from there.
resource "google_pubsub_subscription" "dead_letters" {
  name  = "vts-dead-letters"
  topic = google_pubsub_topic.dead_letters.id

  ack_deadline_seconds = 60

  push_config {
    push_endpoint = "${local.urls.ingest}/dead-letters"
    oidc_token {
      service_account_email = google_service_account.accounts["push"].email
      audience              = local.urls.ingest
    }
  }

  retry_policy {
    minimum_backoff = "60s"
    maximum_backoff = "600s"
  }

  expiration_policy {
    ttl = ""
  }

  depends_on = [google_cloud_run_v2_service_iam_member.invokers]
}

# Without these two, Pub/Sub never moves a message to the dead-letter topic.
resource "google_pubsub_topic_iam_member" "agent_forwards" {
  topic  = google_pubsub_topic.dead_letters.name
  role   = "roles/pubsub.publisher"
  member = local.agents.pubsub

  depends_on = [google_workload_identity_service_agent.agents]
}

resource "google_pubsub_subscription_iam_member" "agent_acknowledges" {
  subscription = google_pubsub_subscription.ingest.name
  role         = "roles/pubsub.subscriber"
  member       = local.agents.pubsub

  depends_on = [google_workload_identity_service_agent.agents]
}
