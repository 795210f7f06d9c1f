# One account a function, and one for each service that calls a function.
resource "google_service_account" "accounts" {
  for_each = toset(concat(keys(local.functions), ["push", "scheduler"]))

  account_id   = "vts-${each.key}"
  display_name = "vts-dashboard ${each.key}"

  depends_on = [google_project_service.apis]
}

# Datastore grants nothing finer than a database.
resource "google_project_iam_member" "entities" {
  for_each = local.functions

  project = var.project
  role    = "roles/datastore.user"
  member  = google_service_account.accounts[each.key].member
}

resource "google_storage_bucket_iam_member" "objects" {
  for_each = {
    upload = "roles/storage.objectUser"
    query  = "roles/storage.objectUser"
    ingest = "roles/storage.objectViewer"
    alert  = "roles/storage.objectUser"
  }

  bucket = google_storage_bucket.uploads.name
  role   = each.value
  member = google_service_account.accounts[each.key].member
}

# The alert job publishes again what was never published, or was dead-lettered.
resource "google_pubsub_topic_iam_member" "publishers" {
  for_each = toset(["upload", "query", "alert"])

  topic  = google_pubsub_topic.uploads.name
  role   = "roles/pubsub.publisher"
  member = google_service_account.accounts[each.key].member
}

# A function has no key, so it asks IAM to sign the URL of a large upload in its name.
resource "google_service_account_iam_member" "signers" {
  for_each = toset(["upload", "query"])

  service_account_id = google_service_account.accounts[each.key].name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = google_service_account.accounts[each.key].member
}

resource "google_service_account_iam_member" "push_tokens" {
  service_account_id = google_service_account.accounts["push"].name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = local.agents.pubsub

  depends_on = [google_workload_identity_service_agent.agents]
}

resource "google_cloud_run_v2_service_iam_member" "invokers" {
  for_each = {
    push      = { function = "ingest", member = google_service_account.accounts["push"].member }
    scheduler = { function = "alert", member = google_service_account.accounts["scheduler"].member }
    # They pass on an administrator's request to run the job now.
    upload = { function = "alert", member = google_service_account.accounts["upload"].member }
    query  = { function = "alert", member = google_service_account.accounts["query"].member }
    iap    = { function = "query", member = local.agents.iap }
  }

  name     = google_cloud_run_v2_service.functions[each.value.function].name
  location = var.region
  role     = "roles/run.invoker"
  member   = each.value.member

  depends_on = [google_workload_identity_service_agent.agents]
}

locals {
  # The first token is made in the dashboard, so an administrator must get past IAP.
  administrator_members = [
    for account in var.administrators : (
      startswith(account, "@") ? "domain:${trimprefix(lower(account), "@")}" :
      endswith(account, ".gserviceaccount.com") ? "serviceAccount:${account}" : "user:${lower(account)}"
    )
  ]
}

resource "google_iap_web_cloud_run_service_iam_member" "people" {
  for_each = setunion(var.people, local.administrator_members)

  cloud_run_service_name = google_cloud_run_v2_service.functions["query"].name
  location               = var.region
  role                   = "roles/iap.httpsResourceAccessor"
  member                 = each.key
}
