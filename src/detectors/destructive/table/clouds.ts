import type { LossKind } from "../row.js";

/** What the smaller clouds call the things that hold data. */
const RESOURCE = `droplet{,s} | server{,s} | instance{,s} | linodes | volume{,s} | block-storage | snapshot{,s} |
  backup{,s} | database{,s} | db | cluster{,s} | kubernetes | bucket{,s} | project{,s} | app{,s} | domain{,s} | zone |
  registry | stack | bare-metal | object-storage`;

export const CLOUDS: LossKind = {
  id: "cloud_delete",
  why: "It deletes a whole cloud resource, such as a database, a disk or a project, with the data in it.",
  rows: [
    {
      programs: "aws awscli",
      destroys: [
        "ec2 terminate-instances | delete-{volume,snapshot,vpc}",
        "rds|docdb|neptune delete-db-{instance,cluster,snapshot,cluster-snapshot,instance-automated-backup}",
        "dynamodb|glue|keyspaces|timestream-write|s3tables delete-{table,backup,database,keyspace,table-bucket}",
        "elasticache|memorydb delete-{cache-cluster,replication-group,serverless-cache,snapshot}",
        "* delete-{cluster,domain,elasticsearch-domain,file-system,repository,application,app,workspace}",
        "cloudformation delete-{stack,stack-set,stack-instances}",
        "backup|glacier delete-{backup-vault,recovery-point,vault}",
        "sqs|kinesis|logs delete-{queue,stream,log-group} | purge-queue",
        "lightsail|redshift-serverless delete-{instance,disk,bucket,relational-database,namespace}",
        "route53|cloudfront|apigateway|apigatewayv2 delete-{hosted-zone,distribution,rest-api,api}",
        "cognito-idp|organizations|account delete-{user-pool,organization} | close-account",
        "elasticbeanstalk terminate-environment",
        "kms schedule-key-deletion",
        "secretsmanager delete-secret --force-delete-without-recovery",
      ],
      chosenBy: "--endpoint-url AWS_ENDPOINT_URL",
      match: ["aws --region eu-west-1 dynamodb delete-table --table-name orders", "aws ec2 terminate-instances"],
      pass: ["aws ec2 terminate-instances --dry-run", "aws ec2 delete-tags", "aws rds delete-db-instance help"],
    },
    {
      programs: "gcloud",
      destroys: [
        "... projects|folders|organizations|instances|clusters|databases|disks|snapshots|backups|volumes delete !pubsub",
        "... repositories|repos|secrets|managed-zones|deployments|environments|tables|topics|backup-vaults delete",
        "... run|app services delete",
        "... firestore bulk-delete",
        "... versions destroy",
      ],
      match: ["gcloud --project shop beta sql instances delete main", "gcloud projects delete shop"],
      pass: ["gcloud compute firewall-rules delete old", "gcloud compute instances delete-access-config web"],
    },
    {
      programs: "bq cbt",
      destroys: ["rm|truncate", "deletetable|deleteinstance|deleteallrows|deletefamily"],
      match: ["bq rm -r -f shop", "cbt deletetable events"],
      pass: ["bq ls shop", "cbt deleterow events r1"],
    },
    {
      programs: "az",
      destroys: [
        "group|resource|vm|vmss|disk|snapshot|aks|acr|redis|cosmosdb|keyvault|webapp|functionapp|containerapp delete",
        "... account|server|flexible-server|db|mi|database|collection|workspace|namespace|cluster|vault delete !network",
        "... volume|zone|project|repos delete !boards",
        "storage|cosmosdb ... container|share|share-rm|table|queue|fs delete",
        "keyvault ... purge",
        "deployment group create --mode=complete",
      ],
      match: ["az postgres flexible-server delete -n shop", "az storage container delete -n uploads"],
      pass: ["az ad group delete -g interns", "az webapp config appsettings delete --setting-names OLD"],
    },
    {
      programs: `remove-azresourcegroup remove-azvm remove-azdisk remove-azsqldatabase remove-azsqlserver
        remove-azstorageaccount remove-azstoragecontainer remove-azkeyvault remove-azakscluster remove-s3bucket
        remove-ec2instance remove-rdsdbinstance remove-ddbtable remove-cfnstack`,
      destroys: () => true,
      match: ["Remove-AzResourceGroup -Name shop -Force"],
      pass: ["Remove-AzResourceGroup -Name shop -WhatIf"],
    },
    {
      programs: "doctl hcloud linode-cli linode scw vultr-cli civo exo openstack oci ibmcloud upctl eksctl kops",
      destroys: [
        `... ${RESOURCE} delete|delete-with-resources|destroy|terminate|rm|rebuild`,
        "delete cluster",
        "instance|volume|database|kubernetes remove",
      ],
      match: ["doctl compute droplet delete web-1", "hcloud volume delete data", "eksctl delete cluster -n live"],
      pass: ["doctl compute ssh-key delete 41", "openstack server remove volume web data"],
    },
  ],
};
