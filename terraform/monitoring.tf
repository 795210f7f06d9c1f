resource "google_monitoring_notification_channel" "operators" {
  for_each = var.operator_emails

  display_name = "vts-dashboard operator ${each.key}"
  type         = "email"
  labels       = { email_address = each.key }

  depends_on = [google_project_service.apis]
}

locals {
  operator_channels = [for channel in google_monitoring_notification_channel.operators : channel.name]

  queue_alerts = {
    dead_letter_message_count = {
      title   = "an upload was dead-lettered"
      aligner = "ALIGN_SUM"
      above   = 0
      advice  = "The service vts-ingest was full or down for many hours. The upload is kept, and the alert job tries it again."
    }
    oldest_unacked_message_age = {
      title   = "an upload has waited for an hour"
      aligner = "ALIGN_MAX"
      above   = 3600
      advice  = "Ingest is failing or cannot keep up. See the log of the service vts-ingest."
    }
  }
}

resource "google_monitoring_alert_policy" "queue" {
  for_each = local.queue_alerts

  display_name          = "vts-dashboard: ${each.value.title}"
  combiner              = "OR"
  notification_channels = local.operator_channels

  conditions {
    display_name = each.value.title
    condition_threshold {
      filter = join(" AND ", [
        "resource.type = \"pubsub_subscription\"",
        "resource.labels.subscription_id = \"${google_pubsub_subscription.ingest.name}\"",
        "metric.type = \"pubsub.googleapis.com/subscription/${each.key}\"",
      ])
      comparison      = "COMPARISON_GT"
      threshold_value = each.value.above
      duration        = "0s"
      aggregations {
        alignment_period   = "300s"
        per_series_aligner = each.value.aligner
      }
    }
  }

  documentation {
    content = each.value.advice
  }
}

locals {
  log_alerts = {
    # Scheduler's log also has the failures that the function never sees: a refused token, a timeout, a crash.
    alert_job = {
      title  = "the alert job failed"
      advice = "Counts and notifications lag until a job succeeds. See the log of the service vts-alert."
      filter = [
        "resource.type = \"cloud_scheduler_job\"",
        "resource.labels.job_id = \"${google_cloud_scheduler_job.alerts.name}\"",
        "severity >= ERROR",
      ]
    }
    set_aside = {
      title  = "an upload was set aside"
      advice = "Every attempt to ingest an upload failed. It is kept; the dashboard's list of uploads gives the reason."
      filter = [
        "resource.type = \"cloud_run_revision\"",
        "resource.labels.service_name = \"vts-ingest\"",
        "jsonPayload.message = \"upload set aside\"",
      ]
    }
  }
}

moved {
  from = google_monitoring_alert_policy.alert_job
  to   = google_monitoring_alert_policy.log["alert_job"]
}

resource "google_monitoring_alert_policy" "log" {
  for_each = local.log_alerts

  display_name          = "vts-dashboard: ${each.value.title}"
  combiner              = "OR"
  notification_channels = local.operator_channels

  conditions {
    display_name = each.value.title
    condition_matched_log {
      filter = join(" AND ", each.value.filter)
    }
  }

  alert_strategy {
    notification_rate_limit {
      period = "3600s"
    }
  }

  documentation {
    content = each.value.advice
  }
}
