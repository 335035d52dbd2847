-- AlterTable
ALTER TABLE "portolan_log" ADD COLUMN "container_name" TEXT;

-- CreateIndex
CREATE INDEX "portolan_log_kind_happened_at_sequence_idx" ON "portolan_log"("kind", "happened_at", "sequence");

UPDATE "portolan_log" SET "container_name" = lower(json_extract("document", '$.containerName')) WHERE "kind" = 'event';
