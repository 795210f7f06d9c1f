# Checks, tests, bundles and deploys. docs/deploy.md has the command, and what must exist before it.
steps:
  - id: install
    name: $_NODE_IMAGE
    script: npm ci

  - id: check
    name: $_NODE_IMAGE
    script: npm run lint && npm run typecheck

  - id: bundle-and-test
    name: $_NODE_IMAGE
    script: |
      #!/bin/sh -e
      apt-get update -qq
      apt-get install -qq --yes chromium
      npm test
      npm run test:browser
      # For the next step, whose image has no Node.
      install -D "$(command -v node)" dist/node/bin/node

  # The same contract and pipeline as above, with Google's emulators in place of the stand-ins. It has never run, and the
  # emulators differ from the services in places, so it cannot stop a deployment. Make it so once it has passed.
  - id: test-on-emulators
    name: $_EMULATORS_IMAGE
    allowFailure: true
    timeout: 1200s
    script: |
      #!/bin/sh -e
      PATH=/workspace/dist/node/bin:$PATH sh scripts/test-emulators

  - id: test-terraform
    name: $_TERRAFORM_IMAGE
    script: sh scripts/test-terraform

  - id: create-registry
    name: $_TERRAFORM_IMAGE
    dir: terraform
    script: |
      #!/bin/sh -e
      terraform init -backend-config="bucket=$TF_VAR_project-vts-terraform"
      terraform apply -auto-approve -target=google_artifact_registry_repository.functions
      terraform output -raw registry >../dist/registry

  - id: push-images
    name: gcr.io/cloud-builders/docker
    script: |
      #!/bin/sh -e
      for function in upload ingest alert query; do
        image=$(cat dist/registry)/$function:$TF_VAR_release
        cp terraform/function.Dockerfile "dist/functions/$function/Dockerfile"
        docker build --tag "$image" "dist/functions/$function"
        docker push "$image"
      done

  - id: apply
    name: $_TERRAFORM_IMAGE
    dir: terraform
    script: terraform apply -auto-approve

# Exact versions, so that a deployment runs the tests on what they have passed on. .ci/run installs the same Node and
# Terraform, and reads their versions here.
substitutions:
  _NODE_IMAGE: node:24.16.0-bookworm
  _TERRAFORM_IMAGE: hashicorp/terraform:1.15.5
  _EMULATORS_IMAGE: gcr.io/google.com/cloudsdktool/google-cloud-cli:588.0.0-emulators

options:
  logging: CLOUD_LOGGING_ONLY
  env:
    - CHECKPOINT_DISABLE=1
    - TF_INPUT=false
    - TF_IN_AUTOMATION=true
    - TF_VAR_project=$PROJECT_ID
    - TF_VAR_release=$BUILD_ID

serviceAccount: projects/$PROJECT_ID/serviceAccounts/vts-deployer@$PROJECT_ID.iam.gserviceaccount.com
timeout: 7200s
