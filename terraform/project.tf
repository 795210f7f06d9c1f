terraform {
  required_version = ">= 1.11"

  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.33"
    }
  }

  # The bucket is named at `terraform init`.
  backend "gcs" {
    prefix = "vts-dashboard"
  }
}

provider "google" {
  project = var.project
  region  = var.region
}

data "google_project" "this" {}

resource "google_project_service" "apis" {
  for_each = toset([
    "artifactregistry",
    "cloudscheduler",
    "datastore",
    "firestore",
    "iam",
    "iamcredentials",
    "iap",
    "logging",
    "monitoring",
    "pubsub",
    "run",
    "secretmanager",
    "storage",
    "workloadidentity",
  ])

  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

# Google makes a service's own account when it is first used, which is too late to grant it a role.
resource "google_workload_identity_service_agent" "agents" {
  for_each = var.service_agents

  parent     = "projects/${data.google_project.this.number}/locations/global/serviceProducers/${each.key}.googleapis.com"
  depends_on = [google_project_service.apis]
}

# A grant to one of these must depend on the resource above.
locals {
  agents = {
    for name in ["iap", "pubsub"] :
    name => "serviceAccount:service-${data.google_project.this.number}@gcp-sa-${name}.iam.gserviceaccount.com"
  }
}
