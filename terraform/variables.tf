variable "project" {
  description = "The ID of a project that is used for nothing else."
  type        = string
}

variable "region" {
  description = "Where the data lies and the functions run. The database cannot move later."
  type        = string
}

variable "release" {
  description = "The tag of the functions' images. Cloud Build sets it."
  type        = string
}

variable "database" {
  description = "The name of the database to create. Only the default one has a free quota."
  type        = string
  default     = "(default)"
}

variable "people" {
  description = "Who may open the dashboard, such as domain:example.com, group:lab@example.com or user:me@example.com."
  type        = set(string)

  validation {
    condition     = alltrue([for member in var.people : can(regex("^(user|group|domain|serviceAccount):", member))])
    error_message = "Each begins with user:, group:, domain: or serviceAccount:. The dashboard cannot be open to all."
  }
}

variable "administrators" {
  description = "Google accounts that may do everything, such as me@example.com. They make the API tokens."
  type        = set(string)

  validation {
    condition     = length(var.administrators) > 0
    error_message = "Name at least one, or nobody can make the first token."
  }

  # No function would start with one that it cannot read.
  validation {
    condition     = alltrue([for account in setunion(var.administrators, var.uploaders, var.viewers) : can(regex("^[^@:*]*@[^@:*]+$", account))])
    error_message = "Each of administrators, uploaders and viewers is an address such as me@example.com, or a domain such as @example.com."
  }
}

variable "uploaders" {
  description = "Google accounts that may upload: people, in the dashboard, and service accounts with an ID token."
  type        = set(string)
  default     = []
}

variable "viewers" {
  description = "Google accounts that may read with an ID token. Those in `people` need not be listed."
  type        = set(string)
  default     = []
}

variable "host_client_ids" {
  description = "The client_id in the key file of each service account that VTS hosts use."
  type        = set(string)
  default     = []
}

variable "operator_emails" {
  description = "Who is told of dead letters, a backlog and a failing alert job."
  type        = set(string)

  validation {
    condition     = length(var.operator_emails) > 0
    error_message = "Name at least one address, or nobody learns that uploads are failing."
  }
}

variable "alert_schedule" {
  description = "When the alert job runs, in cron's form."
  type        = string
  default     = "*/2 * * * *"
}

# Cloud Run refuses a service whose maximum is past the region's quota, which in a new project can be 40 GiB and 20 CPUs.
variable "max_instances" {
  description = "The most instances of each function."
  type = object({
    upload = optional(number, 5)
    query  = optional(number, 3)
    ingest = optional(number, 5)
    alert  = optional(number, 2)
  })
  default = {}
}

variable "settings" {
  description = "The product's other settings, such as VTS_LOG_LEVEL. Every function gets them."
  type        = map(string)
  default     = {}

  validation {
    condition     = alltrue([for name in keys(var.settings) : startswith(name, "VTS_")])
    error_message = "The name of a setting begins with VTS_."
  }

  validation {
    condition     = length(setintersection(keys(var.settings), keys(local.secret_readers))) == 0
    error_message = "Secret settings belong in Secret Manager: add a version there, and list the name in `secrets`."
  }
}

variable "secrets" {
  description = "The secret settings that have been given a version in Secret Manager."
  type        = set(string)
  default     = []

  validation {
    condition     = length(setsubtract(var.secrets, keys(local.secret_readers))) == 0
    error_message = "The secret settings are: ${join(", ", keys(local.secret_readers))}."
  }
}

variable "service_agents" {
  description = "The services whose own accounts Terraform has Google make. Leave out one that you have made with gcloud."
  type        = set(string)
  default     = ["iap", "pubsub"]
}
