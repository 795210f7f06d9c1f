mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "123" }
  }
}

override_resource {
  target = google_service_account.accounts["upload"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-upload@lab.iam.gserviceaccount.com"
    email  = "vts-upload@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-upload@lab.iam.gserviceaccount.com"
  }
}

override_resource {
  target = google_service_account.accounts["query"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-query@lab.iam.gserviceaccount.com"
    email  = "vts-query@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-query@lab.iam.gserviceaccount.com"
  }
}

override_resource {
  target = google_service_account.accounts["ingest"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-ingest@lab.iam.gserviceaccount.com"
    email  = "vts-ingest@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-ingest@lab.iam.gserviceaccount.com"
  }
}

override_resource {
  target = google_service_account.accounts["alert"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-alert@lab.iam.gserviceaccount.com"
    email  = "vts-alert@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-alert@lab.iam.gserviceaccount.com"
  }
}

override_resource {
  target = google_service_account.accounts["push"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-push@lab.iam.gserviceaccount.com"
    email  = "vts-push@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-push@lab.iam.gserviceaccount.com"
  }
}

override_resource {
  target = google_service_account.accounts["scheduler"]
  values = {
    name   = "projects/lab/serviceAccounts/vts-scheduler@lab.iam.gserviceaccount.com"
    email  = "vts-scheduler@lab.iam.gserviceaccount.com"
    member = "serviceAccount:vts-scheduler@lab.iam.gserviceaccount.com"
  }
}

variables {
  project         = "lab"
  region          = "europe-west1"
  release         = "1"
  people          = ["domain:example.com"]
  administrators  = ["me@example.com"]
  operator_emails = ["ops@example.com"]
  uploaders       = ["ci@lab.iam.gserviceaccount.com", "qa@example.com"]
  viewers         = ["@example.com"]
  secrets         = ["VTS_SMTP_URL"]
}

# As cloudbuild.yaml begins: there is no image yet, so there can be no service.
run "registry_alone" {
  plan_options {
    target = [google_artifact_registry_repository.functions]
  }

  assert {
    condition     = output.registry == "europe-west1-docker.pkg.dev/lab/vts-dashboard"
    error_message = "The build must learn where to push before the rest exists."
  }
}

run "callers" {
  assert {
    condition     = keys(google_iap_web_cloud_run_service_iam_member.people) == ["domain:example.com", "user:me@example.com"]
    error_message = "IAP lets in the people and the administrators, and nobody else."
  }

  assert {
    condition = alltrue([
      for name in ["upload", "query"] : {
        for variable in google_cloud_run_v2_service.functions[name].template[0].containers[0].env :
        variable.name => variable.value if contains(["VTS_ADMINISTRATORS", "VTS_UPLOADERS", "VTS_VIEWERS"], variable.name)
        } == {
        VTS_ADMINISTRATORS = "me@example.com"
        VTS_UPLOADERS      = "ci@lab.iam.gserviceaccount.com,qa@example.com"
        VTS_VIEWERS        = "@example.com"
      }
    ])
    error_message = "Both addresses know who has which role."
  }

  assert {
    condition     = [for name, service in google_cloud_run_v2_service.functions : name if service.invoker_iam_disabled] == ["upload"]
    error_message = "Only the upload function may be public."
  }

  assert {
    condition     = [for name, service in google_cloud_run_v2_service.functions : name if service.iap_enabled] == ["query"]
    error_message = "The dashboard, and nothing else, is behind IAP."
  }

  assert {
    condition = flatten([
      for service in google_cloud_run_v2_service.functions : [
        for variable in service.template[0].containers[0].env : "${service.name} ${variable.value}"
        if variable.name == "VTS_IAP_AUDIENCE" && variable.value != ""
      ]
    ]) == ["vts-query /projects/123/locations/europe-west1/services/vts-query"]
    error_message = "Only the service behind IAP believes IAP's assertions, and only those made out to it."
  }

  assert {
    condition = toset([for grant in google_cloud_run_v2_service_iam_member.invokers : "${grant.name} ${grant.role} ${grant.member}"]) == toset([
      "vts-ingest roles/run.invoker serviceAccount:vts-push@lab.iam.gserviceaccount.com",
      "vts-alert roles/run.invoker serviceAccount:vts-scheduler@lab.iam.gserviceaccount.com",
      "vts-alert roles/run.invoker serviceAccount:vts-upload@lab.iam.gserviceaccount.com",
      "vts-alert roles/run.invoker serviceAccount:vts-query@lab.iam.gserviceaccount.com",
      "vts-query roles/run.invoker serviceAccount:service-123@gcp-sa-iap.iam.gserviceaccount.com",
    ])
    error_message = "Ingest and alert trust whoever IAM lets in, so nobody else may invoke them."
  }

  assert {
    condition = alltrue([
      for subscription in [google_pubsub_subscription.ingest, google_pubsub_subscription.dead_letters] :
      subscription.push_config[0].oidc_token[0].service_account_email == "vts-push@lab.iam.gserviceaccount.com" &&
      subscription.push_config[0].oidc_token[0].audience == "https://vts-ingest-123.europe-west1.run.app"
    ])
    error_message = "Pushes need a token for the ingest function."
  }

  assert {
    condition = (
      google_cloud_scheduler_job.alerts.http_target[0].uri == "https://vts-alert-123.europe-west1.run.app/api/v1/jobs/alerts" &&
      google_cloud_scheduler_job.alerts.http_target[0].oidc_token[0].audience == "https://vts-alert-123.europe-west1.run.app" &&
      google_cloud_scheduler_job.alerts.http_target[0].oidc_token[0].service_account_email == "vts-scheduler@lab.iam.gserviceaccount.com"
    )
    error_message = "Scheduler needs a token for the alert function."
  }
}

run "least_privilege" {
  assert {
    condition = alltrue([
      for name, service in google_cloud_run_v2_service.functions :
      service.template[0].service_account == "vts-${name}@lab.iam.gserviceaccount.com"
    ])
    error_message = "Each function runs as its own account."
  }

  assert {
    condition     = toset([for grant in google_project_iam_member.entities : grant.role]) == toset(["roles/datastore.user"])
    error_message = "Nothing but the use of Datastore is granted on the whole project."
  }

  assert {
    condition = (
      google_storage_bucket_iam_member.objects["ingest"].role == "roles/storage.objectViewer" &&
      !contains([for grant in google_pubsub_topic_iam_member.publishers : grant.member], "serviceAccount:vts-ingest@lab.iam.gserviceaccount.com")
    )
    error_message = "The function that parses uploads can neither change raw files nor publish."
  }

  assert {
    condition = alltrue([
      for name in ["upload", "query"] :
      endswith(google_service_account_iam_member.signers[name].service_account_id, "/vts-${name}@lab.iam.gserviceaccount.com") &&
      google_service_account_iam_member.signers[name].member == "serviceAccount:vts-${name}@lab.iam.gserviceaccount.com"
    ])
    error_message = "A function that hands out signed URLs signs as itself, and as nobody else."
  }

  assert {
    condition = [
      for name, service in google_cloud_run_v2_service.functions : name
      if contains([for variable in service.template[0].containers[0].env : variable.name], "VTS_SMTP_URL")
    ] == ["alert"] && keys(google_secret_manager_secret_iam_member.readers) == ["alert VTS_SMTP_URL"]
    error_message = "Only the function that sends mail holds the mail server's password."
  }
}

run "retries" {
  assert {
    condition = (
      google_pubsub_subscription.ingest.retry_policy[0].minimum_backoff == "10s" &&
      google_pubsub_subscription.ingest.retry_policy[0].maximum_backoff == "600s" &&
      google_pubsub_subscription.ingest.dead_letter_policy[0].max_delivery_attempts == 100 &&
      google_pubsub_subscription.ingest.dead_letter_policy[0].dead_letter_topic == google_pubsub_subscription.dead_letters.topic
    )
    error_message = "A failed ingest is tried again with backoff, and ends in a topic that is listened to."
  }

  assert {
    condition = (
      google_pubsub_subscription.ingest.ack_deadline_seconds <= 600 &&
      google_cloud_run_v2_service.functions["ingest"].template[0].timeout == "${google_pubsub_subscription.ingest.ack_deadline_seconds}s"
    )
    error_message = "Pub/Sub must wait as long as an ingest may take, and waits 600 s at most."
  }

  assert {
    condition = alltrue([
      for subscription in [google_pubsub_subscription.ingest, google_pubsub_subscription.dead_letters] :
      subscription.expiration_policy[0].ttl == ""
    ])
    error_message = "A subscription must outlast a quiet month."
  }

  assert {
    condition = [
      for grant in [google_pubsub_topic_iam_member.agent_forwards, google_pubsub_subscription_iam_member.agent_acknowledges] :
      grant.role if grant.member == "serviceAccount:service-123@gcp-sa-pubsub.iam.gserviceaccount.com"
    ] == ["roles/pubsub.publisher", "roles/pubsub.subscriber"]
    error_message = "Pub/Sub's own account must be able to move dead letters."
  }

  assert {
    condition = alltrue([
      for policy in [google_monitoring_alert_policy.queue["dead_letter_message_count"], google_monitoring_alert_policy.log["set_aside"], google_monitoring_alert_policy.log["alert_job"]] :
      length(policy.notification_channels) == 1
    ])
    error_message = "Operators are told of dead letters, of uploads set aside and of a failing alert job."
  }
}

run "data" {
  assert {
    condition = sum([
      for name, service in google_cloud_run_v2_service.functions :
      service.template[0].scaling[0].max_instance_count * local.functions[name].memory_mib
    ]) <= 40 * 1024
    error_message = "All instances together must fit a quota of 40 GiB, or a busy ingest would leave no room for uploads."
  }

  assert {
    condition = (
      google_firestore_database.entities.type == "DATASTORE_MODE" &&
      google_firestore_database.entities.delete_protection_state == "DELETE_PROTECTION_ENABLED"
    )
    error_message = "The database is in Datastore mode, and cannot be deleted by a slip."
  }

  assert {
    condition = (
      google_storage_bucket.uploads.public_access_prevention == "enforced" &&
      google_storage_bucket.uploads.uniform_bucket_level_access && !google_storage_bucket.uploads.force_destroy
    )
    error_message = "The bucket is private, and cannot be deleted while it holds uploads."
  }

  assert {
    condition = [
      for index in google_firestore_index.composite : [index.api_scope, index.query_scope, index.fields[0].field_path]
      if index.collection == "Test"
    ] == [["DATASTORE_MODE_API", "COLLECTION_GROUP", "name"]]
    error_message = "The list of modules needs its index."
  }

  assert {
    condition = alltrue([
      for service in google_cloud_run_v2_service.functions :
      endswith(service.template[0].containers[0].base_image_uri, "/nodejs24") && service.template[0].containers[0].resources[0].cpu_idle
    ])
    error_message = "The functions run on nodejs24, and are billed only while they work."
  }
}

run "refuses_unsafe_variables" {
  command = plan

  variables {
    people          = ["allUsers"]
    administrators  = []
    operator_emails = []
    settings        = { VTS_SMTP_URL = "smtps://user:password@mail.example.com" }
  }

  expect_failures = [var.people, var.administrators, var.operator_emails, var.settings]
}

run "refuses_an_account_in_the_form_of_iam" {
  command = plan

  variables {
    uploaders = ["user:qa@example.com"]
  }

  expect_failures = [var.administrators]
}

run "refuses_a_setting_that_would_have_no_effect" {
  command = plan

  variables {
    settings = { VTS_UPLOADERS = "qa@example.com" }
  }

  expect_failures = [google_cloud_run_v2_service.functions]
}

run "iap_agent_made_by_hand" {
  variables {
    service_agents = ["pubsub"]
  }

  assert {
    condition = (
      keys(google_workload_identity_service_agent.agents) == ["pubsub"] &&
      google_cloud_run_v2_service_iam_member.invokers["iap"].member == "serviceAccount:service-123@gcp-sa-iap.iam.gserviceaccount.com"
    )
    error_message = "IAP may call the dashboard, whoever made its account."
  }
}
