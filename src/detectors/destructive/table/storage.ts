import { copiesOverWhole, emptiesStore } from "../mirrors.js";
import type { LossKind } from "../row.js";

export const STORAGE: LossKind = {
  id: "storage_wipe",
  why: "It deletes a bucket, a whole folder of stored objects, a storage volume or backups.",
  rows: [
    {
      programs: "aws awscli",
      destroys: ["s3 rb", "s3api delete-bucket"],
      chosenBy: "--endpoint-url AWS_ENDPOINT_URL",
      match: ["aws s3 rb s3://uploads --force"],
      pass: [
        "aws s3api delete-bucket-cors --bucket uploads",
        "aws --endpoint-url http://localhost:4566 s3 rb s3://uploads",
      ],
    },
    {
      programs: "aws awscli gcloud gsutil s3cmd s5cmd mc mcli azcopy b2",
      destroys: emptiesStore,
      chosenBy: "--endpoint-url AWS_ENDPOINT_URL",
      match: ["aws s3 rm s3://uploads --recursive", "gsutil -m rm 'gs://uploads/**'", "mc rm -r --force live/uploads"],
      pass: ["aws s3 rm s3://uploads/a.png", "aws s3 rm s3://uploads/tmp/ --recursive", "gsutil rm gs://uploads/a"],
    },
    {
      programs: "gcloud gsutil s3cmd mc mcli az",
      destroys: ["rb", "... storage buckets delete", "storage blob|file delete-batch"],
      match: ["gcloud storage buckets delete gs://uploads", "az storage blob delete-batch -s uploads"],
      pass: ["az storage blob delete -c uploads -n a.png"],
    },
    {
      programs: "rclone",
      destroys: ["purge|delete"],
      unless: "-n",
      match: ["rclone purge drive:photos"],
      pass: ["rclone deletefile drive:a.png", "rclone delete -n drive:photos"],
    },
    {
      // Unlike Borg's, restic's `prune` drops only what no snapshot needs.
      programs: "restic",
      destroys: ["forget"],
      unless: "-n",
      match: ["restic -r /backups forget --keep-last 1 --prune"],
      pass: ["restic forget -n --keep-last 1", "restic prune"],
    },
    {
      programs: "borg velero kopia",
      destroys: ["prune|delete|repo-delete", "backup|snapshot delete", "delete backup"],
      unless: "-n",
      match: ["borg prune --keep-last 1", "velero backup delete --all"],
      pass: ["borg prune -n --keep-last 1", "borg list"],
    },
    {
      programs: "zfs zpool btrfs",
      destroys: ["destroy|rollback", "subvolume|subvol|sub delete|del"],
      unless: "-n",
      match: ["zfs destroy -r tank/data", "btrfs subvolume delete /data/home"],
      pass: ["zfs destroy -nv tank/data", "zpool status"],
    },
    {
      programs: "lvremove vgremove lvreduce",
      destroys: ["*"],
      unless: "-t --test",
      match: ["sudo lvremove -y vg0/data"],
      pass: ["lvremove --test vg0/data"],
    },
    {
      programs: "virsh vboxmanage qm pct multipass wsl",
      destroys: [
        "vol-delete|vol-wipe",
        "undefine --remove-all-storage",
        "unregistervm --delete|--delete-all",
        "delete -p|--purge",
        "destroy|rollback [0-9]*",
        "--unregister",
      ],
      match: ["virsh undefine web --remove-all-storage", "qm destroy 104", "pct rollback 104 monday"],
      pass: ["virsh destroy web", "multipass delete web"],
    },
  ],
};

export const MIRRORS: LossKind = {
  id: "mirror_delete",
  why: "It deletes whatever the source lacks, and the source is empty or the destination holds far more than a copy.",
  isLocal: true,
  rows: [
    {
      programs: "rsync robocopy",
      destroys: copiesOverWhole,
      match: ["rsync -a --delete site/ web:", "rsync -r --del empty/ photos/", "robocopy out D:\\ /MIR"],
      pass: ["rsync -a --delete site/ web:/srv/site/", "rsync -an --delete site/ ~/", "rsync -a --delete site web:"],
    },
    {
      programs: "rclone aws awscli gcloud gsutil s3cmd s5cmd mc mcli azcopy",
      destroys: copiesOverWhole,
      match: ["rclone sync notes drive:", "aws s3 sync . s3://uploads --delete", "gsutil rsync -dr gs://site ."],
      pass: ["rclone sync notes drive:notes", "aws s3 sync dist s3://site --delete", "aws s3 sync . s3://uploads"],
    },
    {
      programs: "git",
      destroys: ["push --prune"],
      unless: "-n",
      match: ["git push --prune origin 'refs/heads/*'"],
      pass: ["git fetch --prune"],
    },
  ],
};
