-- AlterTable
ALTER TABLE "portolan_log" ADD COLUMN     "container_name" TEXT;

-- CreateIndex
CREATE INDEX "portolan_log_kind_happened_at_sequence_idx" ON "portolan_log"("kind", "happened_at", "sequence");

-- Not as JSON, which PostgreSQL refuses where a label holds a NUL.
UPDATE "portolan_log" SET "container_name" = lower(substring("document" FROM '"containerName":"([^"]*)"')) WHERE "kind" = 'event';
