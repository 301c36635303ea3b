create table catalog ("id" TEXT);
insert into catalog values
('A'),
('B'),
('C'),
('D'),
('E'),
('F'),
('G'),
('H'),
('J'),
('K'),
('L'),
('M'),
('N'),
('P'),
('Q'),
('R'),
('S'),
('T'),
('U'),
('V'),
('W'),
('X'),
('Y'),
('Z'),
('I');
create table charges ("item" TEXT, "amount" TEXT);
insert into charges values
('post','1'),
('post','1'),
('bank','one'),
('toll','?'),
('fine','?'),
('toll','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('rent','?'),
('post','1');
create table costs ("sent" REAL, "item" TEXT, "amount" REAL, "shop" TEXT);
insert into costs values
(1772400001.654321,'tea',1.5,null),
(1772400001.654321,'tea',1.5,null),
(1772400001.654321,'café',2.0,null),
(1772400001.654321,'café',2.0,null),
(1772400003.5,'jam',3.0,'south'),
(1772400003.5,'nib',4.0,'south');
create table costs__qgate_arrivals ("row_key" TEXT, "ord" TEXT, "seq" bigint, "occurrence" bigint);
insert into costs__qgate_arrivals values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',null,3,1);
create table costs__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" TEXT, "batch" TEXT, "batch_value" TEXT, "state" TEXT, "cause" TEXT, "operator" TEXT, "note" TEXT, "max_ratio" double precision, "recorded_at" TEXT);
insert into costs__qgate_batches values
(1,1,1,6,6,0,0,0,0,4,2,4,6,1,1,1,'sent','1772400001.65432','1772400001.654321','succeeded',null,null,null,0.9,'2026-03-02 12:00:13.194253+00:00'),
(2,2,2,2,2,0,0,0,0,0,0,2,2,0,2,null,'sent','1772400002.5','1772400002.5','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:14.126918+00:00'),
(3,2,2,2,2,null,null,null,null,null,null,null,null,0,2,null,'sent','1772400002.5','1772400002.5','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:14.334984+00:00'),
(4,3,3,3,3,0,0,1,0,1,1,1,3,1,3,4,'sent','1772400003.5','1772400003.5','succeeded',null,null,null,0.9,'2026-03-02 12:00:14.581160+00:00');
create table costs__qgate_corrections ("qgate_entry_id" TEXT, "qgate_fingerprint" TEXT, "qgate_ord" TEXT, "qgate_waived" TEXT, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "sent" BLOB, "item" BLOB, "amount" BLOB, "shop" BLOB);
insert into costs__qgate_corrections values
('q758e9d03b1d948d4','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,1,1,1,1772400001.654321,'café','2',null),
('qa2a5c03e4070bc7f','3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',null,null,1,2,1,1,1772400001.654321,'café','2',null),
('q47e95a5539aae2f7','817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',null,null,1,1,2,3,1772400003.5,'nib','4','south');
create table costs__qgate_entries ("entry_id" TEXT, "fingerprint" TEXT, "row_key" TEXT, "ord" TEXT, "labels" TEXT, "batch" TEXT, "reasons" TEXT, "rules_version" TEXT, "details" TEXT, "state" TEXT, "operator" TEXT, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" TEXT, "closed_at" TEXT, "held_until" TEXT, "erased_at" TEXT);
insert into costs__qgate_entries values
('qdf48fa20bf61ee33','7f310395422a0082c1aa75af9abf21173a9250991e0e7255782417507c9fd609',null,null,'{"item":"ink"}','1772400001.65432','amount_type','9f8486a529df6aa5',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:13.194253+00:00','2026-03-02 12:00:13.896923+00:00',null,null),
('qadd18eef082d831d','bdd03f7a023a921e3cf688bdcf8b49ebf53129f127d62b2fa3056a9da4924c19',null,null,'{"item":"pen"}','1772400001.65432','amount_type','9f8486a529df6aa5',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:13.194253+00:00',null,null,null),
('qa2a5c03e4070bc7f','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','1772400001.65432','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:13.194253+00:00','2026-03-02 12:00:13.704264+00:00',null,null),
('q758e9d03b1d948d4','48ef5bbad6f22b014ec52ff2062a71ebac0e506f31aa05a55a9c29bf65f0a29f',null,null,'{"item":"café"}','1772400001.65432','amount_type','9f8486a529df6aa5',null,'restored','reviewer',2,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:13.194253+00:00','2026-03-02 12:00:13.447844+00:00',null,null),
('q47e95a5539aae2f7','da257a466940f8beca60bcb726bb60664d30eaca1b6520ff75398ee2a606e8c8',null,null,'{"item":"nib"}','1772400003.5','amount_type','9f8486a529df6aa5',null,'restored','reviewer',1,2,0,3,4,null,0,0,0,3,'2026-03-02 12:00:14.581160+00:00','2026-03-02 12:00:14.848496+00:00',null,null);
create table costs__qgate_events ("entry_id" TEXT, "action" TEXT, "state" TEXT, "operator" TEXT, "note" TEXT, "fingerprint" TEXT, "outcome" TEXT, "reasons" TEXT, "run" bigint, "happened_at" TEXT, "held_until" TEXT);
insert into costs__qgate_events values
('qdf48fa20bf61ee33','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:13.194253+00:00',null),
('qadd18eef082d831d','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:13.194253+00:00',null),
('qa2a5c03e4070bc7f','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:13.194253+00:00',null),
('q758e9d03b1d948d4','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:13.194253+00:00',null),
('q758e9d03b1d948d4','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 12:00:13.447844+00:00',null),
('qa2a5c03e4070bc7f','reinserted','restored','reviewer',null,'3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d','posted',null,null,'2026-03-02 12:00:13.704264+00:00',null),
('qdf48fa20bf61ee33','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:13.896923+00:00',null),
('q47e95a5539aae2f7','quarantined','held',null,null,null,null,null,3,'2026-03-02 12:00:14.581160+00:00',null),
('q47e95a5539aae2f7','reinserted','restored','reviewer',null,'817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b','posted',null,null,'2026-03-02 12:00:14.848496+00:00',null);
create table costs__qgate_left_out ("fingerprint" TEXT, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
create table costs__qgate_meta ("format" bigint, "clock" bigint, "settings" TEXT);
insert into costs__qgate_meta values
(1,3,'{"described": [{"name": "sent", "data_type": "REAL"}, {"name": "item", "data_type": "TEXT"}, {"name": "amount", "data_type": "TEXT"}, {"name": "shop", "data_type": "TEXT"}], "judged_version": "9f8486a529df6aa5", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "TEXT", "fact_type": "real", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}, {"number": 2, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "TEXT", "fact_type": "real", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 3, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}, {"name": "shop", "quoted": "\"shop\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 4, "in_sql": false, "names": [], "in_key": false, "optional": true}]}], "rule_versions": {"9f8486a529df6aa5": {"sent_type": "895dc980", "amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["sent", "item", "amount", "shop"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 4, "aged_by": 3}');
create table costs__qgate_postings ("fingerprint" TEXT, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into costs__qgate_postings values
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',1,1,1),
('1c4b6a96454c5cf1816445c2173652c7b34273b30b621d32f8a05372c78edba1',2,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',1,1,1),
('3523c142d12b3ec2a529117ea825d6ba5cff85bb14f1d335bf57e43a5db81a8d',2,1,1),
('b5a6d2984de02018d90c060b518436591db63218e61564d15bae6ae192fafba4',1,2,3),
('817b8ab4fcea9660bb5d51f9361f8edc8f88c4734ea06663f3a6a3315418cf1b',1,2,3);
create table costs__qgate_raw ("qgate_entry_id" TEXT, "sent" BLOB, "item" BLOB, "amount" BLOB, "shop" BLOB);
insert into costs__qgate_raw values
('qdf48fa20bf61ee33',1772400001.654321,'ink','?',null),
('qadd18eef082d831d',1772400001.654321,'pen','x',null),
('qa2a5c03e4070bc7f',1772400001.654321,'café','two',null),
('q758e9d03b1d948d4',1772400001.654321,'café','two',null),
('q47e95a5539aae2f7',1772400003.5,'nib','?','south');
create table costs__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" TEXT);
insert into costs__qgate_reasons values
(1,0,4,'amount_type'),
(2,0,2,'amount_type'),
(4,0,1,'amount_type');
create table costs__qgate_runs ("run" bigint, "clock" bigint, "state" TEXT, "started_at" TEXT, "finished_at" TEXT);
insert into costs__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:13.174425+00:00','2026-03-02 12:00:13.277632+00:00'),
(2,2,'stopped','2026-03-02 12:00:14.106573+00:00','2026-03-02 12:00:14.188553+00:00'),
(3,3,'succeeded','2026-03-02 12:00:14.561118+00:00','2026-03-02 12:00:14.678218+00:00');
create table fees ("item" TEXT, "amount" REAL);
insert into fees values
('post',1.0),
('post',1.0),
('bank',1.0);
create table fees__qgate_arrivals ("row_key" TEXT, "ord" TEXT, "seq" bigint, "occurrence" bigint);
create table fees__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" TEXT, "batch" TEXT, "batch_value" TEXT, "state" TEXT, "cause" TEXT, "operator" TEXT, "note" TEXT, "max_ratio" double precision, "recorded_at" TEXT);
insert into fees__qgate_batches values
(1,1,1,5,5,0,0,0,0,3,2,3,5,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-03-02 12:00:15.225783+00:00'),
(2,2,2,16,16,0,0,0,0,0,0,10,11,0,2,null,null,null,null,'stopped','10 of 11 rows fail (90.9%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:15.988123+00:00');
create table fees__qgate_corrections ("qgate_entry_id" TEXT, "qgate_fingerprint" TEXT, "qgate_ord" TEXT, "qgate_waived" TEXT, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "item" BLOB, "amount" BLOB);
insert into fees__qgate_corrections values
('qf75e725f404bec25','8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',null,null,1,1,1,1,'bank','1');
create table fees__qgate_entries ("entry_id" TEXT, "fingerprint" TEXT, "row_key" TEXT, "ord" TEXT, "labels" TEXT, "batch" TEXT, "reasons" TEXT, "rules_version" TEXT, "details" TEXT, "state" TEXT, "operator" TEXT, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" TEXT, "closed_at" TEXT, "held_until" TEXT, "erased_at" TEXT);
insert into fees__qgate_entries values
('qf75e725f404bec25','e3ae6a93b81521e25fd4f5c098a48b628d3de7da0eb966855c4a3303f7a5d47c',null,null,'{"item":"bank"}',null,'amount_type','7c5dfe0e1a1760c6',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:15.225783+00:00','2026-03-02 12:00:15.485474+00:00',null,null),
('q9dbfb54440d9758b','f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',null,null,'{"item":"toll"}',null,'amount_type','7c5dfe0e1a1760c6',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:15.225783+00:00',null,null,null),
('q16a086450b577a1c','e7e535fc1debeb3ec72568a4518e4bff29e5a0c75eb240d5a493352dfe0385cc',null,null,'{"item":"fine"}',null,'amount_type','7c5dfe0e1a1760c6',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:15.225783+00:00','2026-03-02 12:00:15.717784+00:00',null,'2026-03-02 12:00:15.717784+00:00');
create table fees__qgate_events ("entry_id" TEXT, "action" TEXT, "state" TEXT, "operator" TEXT, "note" TEXT, "fingerprint" TEXT, "outcome" TEXT, "reasons" TEXT, "run" bigint, "happened_at" TEXT, "held_until" TEXT);
insert into fees__qgate_events values
('qf75e725f404bec25','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:15.225783+00:00',null),
('q9dbfb54440d9758b','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:15.225783+00:00',null),
('q16a086450b577a1c','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:15.225783+00:00',null),
('qf75e725f404bec25','reinserted','restored','reviewer',null,'8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d','posted',null,null,'2026-03-02 12:00:15.485474+00:00',null),
('q16a086450b577a1c','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:15.717784+00:00',null),
('q16a086450b577a1c','erased',null,'reviewer',null,null,null,null,null,'2026-03-02 12:00:15.717784+00:00',null);
create table fees__qgate_left_out ("fingerprint" TEXT, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into fees__qgate_left_out values
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,2,3,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,1,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,2,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,3,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,4,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,5,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,6,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,7,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,8,1),
('ee46b0b3c00ae40fa0d895f0ff71d1a0b2c065ffb50471f5dc2cc6fca3a876dd',2,2,9,1),
('f5ad4c7e7ca2664553439ef2d27456b8b1dbb0409d4bfea7c245453af139d2b9',2,2,2,1);
create table fees__qgate_meta ("format" bigint, "clock" bigint, "settings" TEXT);
insert into fees__qgate_meta values
(1,2,'{"described": [{"name": "item", "data_type": "TEXT"}, {"name": "amount", "data_type": "TEXT"}], "judged_version": "7c5dfe0e1a1760c6", "bases": [{"number": 1, "columns": [{"name": "item", "quoted": "\"item\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["item"], "in_key": false, "optional": true}, {"name": "amount", "quoted": "\"amount\"", "kind": "decimal", "declared": true, "source_type": "TEXT", "fact_type": "real", "reading": {"kind": "decimal", "declared": true, "precision": 10, "scale": 2}, "index": 2, "in_sql": false, "names": ["amount"], "in_key": false, "optional": false}]}], "rule_versions": {"7c5dfe0e1a1760c6": {"amount_type": "017961b2", "amount_missing": "017961b2"}}, "raw_columns": ["item", "amount"], "keyed": false, "roles": "1531cff3f5795211ca32b5cd90fabed9", "has_facts": true, "last_take": 2, "aged_by": 2}');
create table fees__qgate_postings ("fingerprint" TEXT, "occurrence" bigint, "basis" bigint, "seq" bigint);
insert into fees__qgate_postings values
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',1,1,1),
('27728095d29d671ce46a38fa22201df47fcdcbe1c330bfcfd3f478c4e78a90cd',2,1,1),
('8e93afeb0640e31ff6eb070858ac39f0af97f3b5debce22fe101cf473a784f9d',1,1,1);
create table fees__qgate_raw ("qgate_entry_id" TEXT, "item" BLOB, "amount" BLOB);
insert into fees__qgate_raw values
('qf75e725f404bec25','bank','one'),
('q9dbfb54440d9758b','toll','?');
create table fees__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" TEXT);
insert into fees__qgate_reasons values
(1,0,3,'amount_type'),
(2,0,10,'amount_type');
create table fees__qgate_runs ("run" bigint, "clock" bigint, "state" TEXT, "started_at" TEXT, "finished_at" TEXT);
insert into fees__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:15.203979+00:00','2026-03-02 12:00:15.305218+00:00'),
(2,2,'stopped','2026-03-02 12:00:15.967664+00:00','2026-03-02 12:00:16.067164+00:00');
create table levels ("id" TEXT, "qty" TEXT);
insert into levels values
('A','1'),
('B','92'),
('C','93'),
('D','94'),
('E','95'),
('F','96'),
('G','7'),
('H','81'),
('I','82'),
('J','83'),
('K','84');
create table orders ("day" TEXT, "id" TEXT, "qty" TEXT, "version" TEXT);
insert into orders values
('d1','A','1','1'),
('d1','B','92','1'),
('d1','C','93','1'),
('d1','D','94','1'),
('d1','E','95','1'),
('d1','F','96','1'),
('d1','G','97','1'),
('d1','H','98','1'),
('d1','I','9','1'),
('d1','J','1','1'),
('d1','J','2','1'),
('d1','K','91','1'),
('d1','L','3','5'),
('d1','M','4','1'),
('d1','N','5','1'),
('d1','O','6','1'),
('d2','H','8','2'),
('d2','L','4',null),
('d2','M','99','2'),
('d2','A','1','1'),
('d2','B','92','1'),
('d3','K','91','2'),
('d3','N','5','1'),
('d3','P','81','1'),
('d3','Q','82','1'),
('d3','R','83','1'),
('d3','S','84','1'),
('d3','T','2','1'),
('d4','U','71','1'),
('d4','V','72','1'),
('d5','W','73','1'),
('d5','X','74','1'),
('d6','Y','75','1'),
('d6','Z','76','1');
create table orders_fact ("day" TEXT, "id" TEXT, "qty" INTEGER, "version" INTEGER);
insert into orders_fact values
('d1','A',1,1),
('d2','L',4,null),
('d2','M',9,2),
('d1','N',5,1),
('d2','H',8,2),
('d1','I',9,1),
('d1','D',4,1),
('d1','K',7,1),
('d1','E',95,1),
('d1','J',2,1);
create table orders_fact__qgate_arrivals ("row_key" TEXT, "ord" TEXT, "seq" bigint, "occurrence" bigint);
insert into orders_fact__qgate_arrivals values
('B','1',2,1),
('A','1',2,1),
('L','5',0,1),
('N','1',3,1);
create table orders_fact__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" TEXT, "batch" TEXT, "batch_value" TEXT, "state" TEXT, "cause" TEXT, "operator" TEXT, "note" TEXT, "max_ratio" double precision, "recorded_at" TEXT);
insert into orders_fact__qgate_batches values
(1,1,1,16,16,0,0,0,0,12,4,12,16,1,1,1,'day','d1','d1','succeeded',null,null,null,0.9,'2026-03-02 12:00:05.537520+00:00'),
(2,2,2,5,5,0,1,1,0,1,2,1,5,1,2,2,'day','d2','d2','succeeded',null,null,null,0.9,'2026-03-02 12:00:06.116737+00:00'),
(3,3,3,2,2,0,0,1,0,1,0,1,2,1,3,3,'day','d3','d3','succeeded',null,null,null,0.9,'2026-03-02 12:00:08.632583+00:00'),
(4,4,3,7,7,0,0,0,0,0,0,4,7,0,4,3,'day','d3','d3','stopped','4 of 7 rows fail (57.1%; the limit is 50.0%)',null,null,0.5,'2026-03-02 12:00:09.097085+00:00'),
(5,4,3,7,7,null,null,null,null,null,null,null,null,0,4,3,'day','d3','d3','rejected','4 of 7 rows fail (57.1%; the limit is 50.0%)','reviewer',null,null,'2026-03-02 12:00:09.399577+00:00'),
(6,5,4,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d4','d4','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:09.706595+00:00'),
(7,5,5,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d5','d5','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:09.706595+00:00'),
(8,5,6,2,2,0,0,0,0,0,0,2,2,0,5,null,'day','d6','d6','stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:09.706595+00:00'),
(9,5,4,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d4','d4','rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:10.192584+00:00'),
(10,5,5,2,2,null,null,null,null,null,null,null,null,0,5,null,'day','d5','d5','accepted','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:10.365124+00:00');
create table orders_fact__qgate_corrections ("qgate_entry_id" TEXT, "qgate_fingerprint" TEXT, "qgate_ord" TEXT, "qgate_waived" TEXT, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "day" BLOB, "id" BLOB, "qty" BLOB, "version" BLOB);
insert into orders_fact__qgate_corrections values
('q73027be25cbb8d8d','dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','1',null,1,1,1,1,'d1','D','3','1'),
('q73027be25cbb8d8d','a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','1',null,2,1,1,1,'d1','D','4','1'),
('q6e10d055460a5fb3','f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','1',null,1,1,1,1,'d1','K','7','1'),
('qa1ba93f42aaeea67','eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','2',null,1,1,1,2,'d2','M','9','2'),
('q0501be2732d78423','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','1','qty_range',1,1,1,1,'d1','E','95','1'),
('q8920441871661318','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','1',null,1,1,1,1,'d1','J','2','1');
create table orders_fact__qgate_entries ("entry_id" TEXT, "fingerprint" TEXT, "row_key" TEXT, "ord" TEXT, "labels" TEXT, "batch" TEXT, "reasons" TEXT, "rules_version" TEXT, "details" TEXT, "state" TEXT, "operator" TEXT, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" TEXT, "closed_at" TEXT, "held_until" TEXT, "erased_at" TEXT);
insert into orders_fact__qgate_entries values
('qb31eb1e3ac254276','61de3961962da79f512a88d0bf01fb808acd99d9df44baa011c5a8712c647342','B','1','{"id":"B"}','d1','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:05.537520+00:00',null,null,null),
('q89deb308e254342d','c740b9b6adf17aef4d4bf090f87eec264a3219198dfa387a20ba65b8acaa215b','C','1','{"id":"C"}','d1','qty_range','f8afc3cefb97ebbd',null,'in_review','reviewer',1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:05.537520+00:00',null,null,null),
('q73027be25cbb8d8d','9fc683e1abbd064a4368f50d7e054fd9c522da4c7fae66e6b6147f9f7688bd4b','D','1','{"id":"D"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:06.700658+00:00',null,null),
('q0501be2732d78423','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','E','1','{"id":"E"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:07.809820+00:00',null,null),
('qf7491960bf0ac3e6','393d1ae88a15505eb411ecf33326e0f018a40203d09a14f1cef9babb00a41bb3','F','1','{"id":"F"}','d1','qty_range','f8afc3cefb97ebbd',null,'dropped','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:08.263345+00:00',null,null),
('q30295856078d44b2','b0f8088beab272e60a7cd04a26a4586d2459a7c58b6c4bd5ee953ca86900193d','G','1','{"id":"G"}','d1','qty_range','f8afc3cefb97ebbd',null,'returned','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:08.403118+00:00',null,null),
('q855c3957789daf53','f63ed75b404f6af41a6aa4a333c170ab0efb894999edf9b590f77bb2a4c3f702','H','1','{"id":"H"}','d1','qty_range','f8afc3cefb97ebbd',null,'superseded',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:06.116737+00:00',null,null),
('q06101a8c36c38a57','0f11a8c16efb0ee12956ba615e6338019b20ecc44334ae8110be93f7b5d40c13','I','1','{"id":"I"}','d1','known','f8afc3cefb97ebbd',null,'released',null,1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:06.116737+00:00',null,null),
('q6e10d055460a5fb3','a6d7c4663ac090bb4bc1837ca3f37d001b66d677bab846db71643d7609be5bd4','K','1','{"id":"K"}','d1','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:07.320729+00:00',null,null),
('q3fba3847623e9d37','e2350635bc28410d69fd2fec1d38f6373cbe03033843419e3872f4c20bbf2e7c','O','1','{"id":"O"}','d1','known','f8afc3cefb97ebbd',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-03-02 12:00:05.537520+00:00',null,null,null),
('q8920441871661318','b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,1,1,null,0,0,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:08.020968+00:00',null,null),
('qcaee855dfc59a9b0','c55e13d7d97bbdf9db4a9820be867878c2b92a3752f97707ecae882ef1e4afe6','J','1','{"id":"J"}','d1','duplicate_key','f8afc3cefb97ebbd',null,'superseded','reviewer',1,1,0,1,1,null,0,1,0,1,'2026-03-02 12:00:05.537520+00:00','2026-03-02 12:00:08.020968+00:00',null,null),
('qa1ba93f42aaeea67','a70f6e65db412212d8b58d25abc9955f963e3ba11059f26fd726c42ba4846cc7','M','2','{"id":"M"}','d2','qty_range','f8afc3cefb97ebbd',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-03-02 12:00:06.116737+00:00','2026-03-02 12:00:07.558833+00:00',null,null),
('qe4112d319be9645c','8789174a5563220dd360009c46d23c90662158955af0ae07a405bdd61c556b5e','K','2','{"id":"K"}','d3','qty_range','f8afc3cefb97ebbd',null,'held',null,1,1,0,3,3,null,1,0,0,3,'2026-03-02 12:00:08.632583+00:00',null,null,null);
create table orders_fact__qgate_events ("entry_id" TEXT, "action" TEXT, "state" TEXT, "operator" TEXT, "note" TEXT, "fingerprint" TEXT, "outcome" TEXT, "reasons" TEXT, "run" bigint, "happened_at" TEXT, "held_until" TEXT);
insert into orders_fact__qgate_events values
('qb31eb1e3ac254276','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q89deb308e254342d','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q73027be25cbb8d8d','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q0501be2732d78423','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('qf7491960bf0ac3e6','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q30295856078d44b2','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q855c3957789daf53','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q06101a8c36c38a57','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q6e10d055460a5fb3','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q3fba3847623e9d37','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('q8920441871661318','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('qcaee855dfc59a9b0','quarantined','held',null,null,null,null,null,1,'2026-03-02 12:00:05.537520+00:00',null),
('qa1ba93f42aaeea67','quarantined','held',null,null,null,null,null,2,'2026-03-02 12:00:06.116737+00:00',null),
('q855c3957789daf53','superseded','superseded',null,null,null,null,null,2,'2026-03-02 12:00:06.116737+00:00',null),
('q06101a8c36c38a57','released','released',null,null,null,null,null,2,'2026-03-02 12:00:06.116737+00:00',null),
('q89deb308e254342d','claimed','in_review','reviewer',null,null,null,null,null,'2026-03-02 12:00:06.464671+00:00',null),
('q73027be25cbb8d8d','reinserted','restored','reviewer',null,'dd89294b91ff00d60a69db1aa8442eb9234dfe4e0f41d39bac794bd5e49aead7','posted',null,null,'2026-03-02 12:00:06.700658+00:00',null),
('q73027be25cbb8d8d','amended',null,'reviewer',null,'a8e3c4ab888408b6c0f1cad9aa966240f2ec88ba2e61f08e4a58df459ebbeca5','posted',null,null,'2026-03-02 12:00:07.028551+00:00',null),
('q6e10d055460a5fb3','reinserted','restored','reviewer',null,'f1a7e096e335a11bda805f078a39b7754c15c54549893601b4b811f85d0be5c7','posted',null,null,'2026-03-02 12:00:07.320729+00:00',null),
('qa1ba93f42aaeea67','reinserted','restored','reviewer',null,'eff19608de299b206c110f8ec40d52a392f2eedfec1938efe1c66cb22b95e92b','posted',null,null,'2026-03-02 12:00:07.558833+00:00',null),
('q0501be2732d78423','restored','restored','reviewer','in bulk','06b6fd8cbb9a398a2f22828aa54994abb13e41d5b7f26d4b8bce188576bef4f6','posted',null,null,'2026-03-02 12:00:07.809820+00:00',null),
('q8920441871661318','restored','restored','reviewer',null,'b1e60c2bedd4cbd16572f0b858f8444d3fc500ccf6c0c30088be8d8c166806b0','posted',null,null,'2026-03-02 12:00:08.020968+00:00',null),
('qcaee855dfc59a9b0','superseded','superseded','reviewer',null,null,null,null,null,'2026-03-02 12:00:08.020968+00:00',null),
('qf7491960bf0ac3e6','dropped','dropped','reviewer',null,null,null,null,null,'2026-03-02 12:00:08.263345+00:00',null),
('q30295856078d44b2','exported',null,'reviewer',null,null,null,null,null,'2026-03-02 12:00:08.403118+00:00',null),
('q30295856078d44b2','returned','returned','reviewer',null,null,null,null,null,'2026-03-02 12:00:08.403118+00:00',null),
('qe4112d319be9645c','quarantined','held',null,null,null,null,null,3,'2026-03-02 12:00:08.632583+00:00',null);
create table orders_fact__qgate_left_out ("fingerprint" TEXT, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into orders_fact__qgate_left_out values
('834c3130c83a4bef97b380db2137f118e56266cc50c709900ac26cba1637d6be',3,4,1,1),
('85c86e52f2c032b090a5270fa478f794306287bbd1468cae567d4873f35a9813',3,4,1,1),
('ec1a046d67907353bcbdf6cce717ed2089fa60d03f8df87bc939d32f298a1aca',3,4,1,1),
('fcabc3083ed1695ba779d82270a8d7f55d30b9c41ad031463a89e8f38c150561',3,4,1,1),
('2aeefc48dc13738e4e519b6012b3d81eec53b2a4c5ff86d4ff91921b739f0741',3,4,1,1);
create table orders_fact__qgate_meta ("format" bigint, "clock" bigint, "settings" TEXT);
insert into orders_fact__qgate_meta values
(1,5,'{"described": [{"name": "day", "data_type": "TEXT"}, {"name": "id", "data_type": "TEXT"}, {"name": "qty", "data_type": "TEXT"}, {"name": "version", "data_type": "TEXT"}], "judged_version": "f8afc3cefb97ebbd", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 2, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "TEXT", "fact_type": "integer", "reading": {"kind": "integer", "declared": true}, "index": 3, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}, {"name": "version", "quoted": "\"version\"", "kind": "integer", "declared": true, "source_type": "TEXT", "fact_type": "integer", "reading": {"kind": "integer", "declared": true}, "index": 4, "in_sql": false, "names": ["version"], "in_key": false, "optional": true}]}], "rule_versions": {"f8afc3cefb97ebbd": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}, "48d9891cbf530bea": {"qty_type": "279ded60", "version_type": "279ded60", "qty_range": "3cdbb737", "known": "8a5c4d18"}}, "raw_columns": ["day", "id", "qty", "version"], "keyed": true, "roles": "58156f8f719a7110498ec65679233c64", "has_facts": true, "last_take": 8, "aged_by": 5, "lost_orders": true}');
create table orders_fact__qgate_postings ("fingerprint" TEXT, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table orders_fact__qgate_raw ("qgate_entry_id" TEXT, "day" BLOB, "id" BLOB, "qty" BLOB, "version" BLOB);
insert into orders_fact__qgate_raw values
('qb31eb1e3ac254276','d1','B','92','1'),
('q89deb308e254342d','d1','C','93','1'),
('q73027be25cbb8d8d','d1','D','94','1'),
('q0501be2732d78423','d1','E','95','1'),
('qf7491960bf0ac3e6','d1','F','96','1'),
('q30295856078d44b2','d1','G','97','1'),
('q855c3957789daf53','d1','H','98','1'),
('q06101a8c36c38a57','d1','I','9','1'),
('q6e10d055460a5fb3','d1','K','91','1'),
('q3fba3847623e9d37','d1','O','6','1'),
('q8920441871661318','d1','J','2','1'),
('qcaee855dfc59a9b0','d1','J','1','1'),
('qa1ba93f42aaeea67','d2','M','99','2'),
('qe4112d319be9645c','d3','K','91','2');
create table orders_fact__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" TEXT);
insert into orders_fact__qgate_reasons values
(1,0,8,'qty_range'),
(1,0,2,'duplicate_key'),
(1,0,2,'known'),
(2,0,1,'qty_range'),
(3,0,1,'qty_range'),
(4,0,4,'qty_range'),
(6,0,2,'qty_range'),
(7,0,2,'qty_range'),
(8,0,2,'qty_range');
create table orders_fact__qgate_runs ("run" bigint, "clock" bigint, "state" TEXT, "started_at" TEXT, "finished_at" TEXT);
insert into orders_fact__qgate_runs values
(1,1,'succeeded','2026-03-02 12:00:05.515384+00:00','2026-03-02 12:00:05.719880+00:00'),
(2,2,'succeeded','2026-03-02 12:00:06.084106+00:00','2026-03-02 12:00:06.300807+00:00'),
(3,3,'succeeded','2026-03-02 12:00:08.607853+00:00','2026-03-02 12:00:08.777403+00:00'),
(4,4,'stopped','2026-03-02 12:00:09.070731+00:00','2026-03-02 12:00:09.238471+00:00'),
(5,5,'stopped','2026-03-02 12:00:09.681288+00:00','2026-03-02 12:00:10.015138+00:00');
create table spending ("sent" REAL, "item" TEXT, "amount" TEXT, "shop" TEXT);
insert into spending values
(1772400001.654321,'tea','1.50','north'),
(1772400001.654321,'tea','1.5','north'),
(1772400001.654321,'café','two','north'),
(1772400001.654321,'café','two','north'),
(1772400001.654321,'ink','?','north'),
(1772400001.654321,'pen','x','north'),
(1772400002.5,'oil','?','north'),
(1772400002.5,'gas','?','north'),
(1772400003.5,'tea','1.5','north'),
(1772400003.5,'jam','3','south'),
(1772400003.5,'nib','?','south');
create table stock ("id" TEXT, "qty" INTEGER);
insert into stock values
('A',1),
('B',2),
('G',7),
('E',5);
create table stock__qgate_arrivals ("row_key" TEXT, "ord" TEXT, "seq" bigint, "occurrence" bigint);
create table stock__qgate_batches ("take" bigint, "run" bigint, "seq" bigint, "source_rows" bigint, "row_count" bigint, "decided" bigint, "seen_again" bigint, "unchanged" bigint, "outdated" bigint, "quarantined" bigint, "loaded" bigint, "failed" bigint, "judged" bigint, "usual" bigint, "since" bigint, "first_take" bigint, "batched_by" TEXT, "batch" TEXT, "batch_value" TEXT, "state" TEXT, "cause" TEXT, "operator" TEXT, "note" TEXT, "max_ratio" double precision, "recorded_at" TEXT);
insert into stock__qgate_batches values
(1,1,1,4,4,0,0,0,0,3,1,3,4,1,1,1,null,null,null,'succeeded',null,null,null,0.9,'2026-01-01 12:00:00.239373+00:00'),
(2,2,2,7,7,2,1,1,0,2,1,2,3,1,2,2,null,null,null,'succeeded',null,null,null,0.9,'2026-02-10 12:00:00.178195+00:00'),
(3,3,3,9,9,0,0,0,0,0,0,2,2,0,3,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:12.360710+00:00'),
(4,3,3,9,9,null,null,null,null,null,null,null,null,0,3,null,null,null,null,'rejected','2 of 2 rows fail (100.0%; the limit is 90.0%)','reviewer',null,null,'2026-03-02 12:00:12.583369+00:00'),
(5,4,4,11,9,0,0,0,0,0,0,2,2,0,4,null,null,null,null,'stopped','2 of 2 rows fail (100.0%; the limit is 90.0%)',null,null,0.9,'2026-03-02 12:00:12.786647+00:00');
create table stock__qgate_corrections ("qgate_entry_id" TEXT, "qgate_fingerprint" TEXT, "qgate_ord" TEXT, "qgate_waived" TEXT, "qgate_revision" bigint, "qgate_occurrence" bigint, "qgate_basis" bigint, "qgate_seq" bigint, "id" BLOB, "qty" BLOB);
insert into stock__qgate_corrections values
('q304c4da960e7bb6e','5dfdc1c62af564e0b5bfe9d64005b877c9d9774db5afb3874a8b9f834c15e592',null,null,1,1,1,1,'B','2'),
('q951eaf3835bf6d5f','c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc',null,null,1,1,1,2,'E','5');
create table stock__qgate_entries ("entry_id" TEXT, "fingerprint" TEXT, "row_key" TEXT, "ord" TEXT, "labels" TEXT, "batch" TEXT, "reasons" TEXT, "rules_version" TEXT, "details" TEXT, "state" TEXT, "operator" TEXT, "occurrence" bigint, "basis" bigint, "broken" bigint, "seq" bigint, "take" bigint, "row_index" bigint, "is_open" bigint, "overruled" bigint, "would_pass" bigint, "since" bigint, "created_at" TEXT, "closed_at" TEXT, "held_until" TEXT, "erased_at" TEXT);
insert into stock__qgate_entries values
(null,'77ad69b61276d1cb7a287a11f43c6dc538c9dffd30bf3678733a9d7b8114d0b2','*',null,null,null,null,null,null,'restored',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-03-02 12:00:12.055189+00:00'),
(null,'669d13086bb431af374e11c5df736a66b09a2f331af780817bffd7b9beca26b9','*',null,null,null,null,null,null,'dropped',null,1,1,1,1,null,null,0,0,0,null,null,null,null,'2026-01-01 12:00:00.889823+00:00'),
('q8edf1951038f2375','1d7b3334a0e925d3cfb9a7f1cec702fd6dcd74791a4c32418e34bc15d52bcc7e','D',null,'{"id":"D"}',null,'qty_range','30004ab39c22c950',null,'held',null,1,1,0,1,1,null,1,0,0,1,'2026-01-01 12:00:00.239373+00:00',null,'2026-12-31 23:59:59.999999+00:00',null),
('q951eaf3835bf6d5f','3943e9f249c2acda5a03de61f7ee9809dd03fd1e8ad744a98551cf963badfc21','E',null,'{"id":"E"}',null,'qty_range','30004ab39c22c950',null,'restored','reviewer',1,1,0,2,2,null,0,0,0,2,'2026-02-10 12:00:00.178195+00:00','2026-02-10 12:00:00.509653+00:00',null,'2026-03-02 12:00:12.055189+00:00'),
('q1ccedfab39148870','8db3dbc65905a8119bde53770aef04435a4afd8dac849fec7199f199b4320c24','F',null,'{"id":"F"}',null,'qty_range','30004ab39c22c950',null,'dropped',null,1,1,0,2,2,null,0,0,0,2,'2026-02-10 12:00:00.178195+00:00','2026-03-02 12:00:12.055189+00:00',null,'2026-03-02 12:00:12.055189+00:00');
create table stock__qgate_events ("entry_id" TEXT, "action" TEXT, "state" TEXT, "operator" TEXT, "note" TEXT, "fingerprint" TEXT, "outcome" TEXT, "reasons" TEXT, "run" bigint, "happened_at" TEXT, "held_until" TEXT);
insert into stock__qgate_events values
('q8edf1951038f2375','quarantined','held',null,null,null,null,null,1,'2026-01-01 12:00:00.239373+00:00',null),
('q8edf1951038f2375','put_on_hold',null,'reviewer',null,null,null,null,null,'2026-01-01 12:00:00.719168+00:00','2026-12-31 23:59:59.999999+00:00'),
('q951eaf3835bf6d5f','quarantined','held',null,null,null,null,null,2,'2026-02-10 12:00:00.178195+00:00',null),
('q1ccedfab39148870','quarantined','held',null,null,null,null,null,2,'2026-02-10 12:00:00.178195+00:00',null),
('q951eaf3835bf6d5f','reinserted','restored','reviewer',null,'c8629f88fc89dd86e9b74fffa770a6b35d3aa98e670209e77c0375b7bab640bc','posted',null,null,'2026-02-10 12:00:00.509653+00:00',null),
('q1ccedfab39148870','expired','dropped',null,null,null,null,null,null,'2026-03-02 12:00:12.055189+00:00',null),
('q951eaf3835bf6d5f','erased',null,null,null,null,null,null,null,'2026-03-02 12:00:12.055189+00:00',null),
('q1ccedfab39148870','erased',null,null,null,null,null,null,null,'2026-03-02 12:00:12.055189+00:00',null);
create table stock__qgate_left_out ("fingerprint" TEXT, "seq" bigint, "take" bigint, "occurrence" bigint, "basis" bigint);
insert into stock__qgate_left_out values
('741ad9283a232110629f1fd07752fe24d3cb2ce8b64db28f56b4f18f108784c0',3,3,1,1),
('ded8c901cd347670a73ae846e3920ad94a8d04caded011f139137132edd3818b',3,3,1,1),
('6fd6bcfbed56b914491bac2cb24b8fd3502f894ae31eb355f6ab8b87acf0c5a0',4,5,1,1),
('ada44c75290708e043de74fa33823c9ce911f343309bfb3b13ce1165174541b6',4,5,1,1);
create table stock__qgate_meta ("format" bigint, "clock" bigint, "settings" TEXT);
insert into stock__qgate_meta values
(1,4,'{"described": [{"name": "id", "data_type": "TEXT"}, {"name": "qty", "data_type": "TEXT"}], "judged_version": "30004ab39c22c950", "bases": [{"number": 1, "columns": [{"name": "id", "quoted": "\"id\"", "kind": "text", "declared": false, "source_type": "TEXT", "fact_type": "TEXT", "reading": {"kind": "text", "declared": false}, "index": 1, "in_sql": false, "names": ["id"], "in_key": true, "optional": false}, {"name": "qty", "quoted": "\"qty\"", "kind": "integer", "declared": true, "source_type": "TEXT", "fact_type": "integer", "reading": {"kind": "integer", "declared": true}, "index": 2, "in_sql": false, "names": ["qty"], "in_key": false, "optional": false}]}], "rule_versions": {"30004ab39c22c950": {"id_missing": "336720d1", "qty_type": "279ded60", "qty_range": "3cdbb737"}}, "raw_columns": ["id", "qty"], "keyed": true, "roles": "5c3759bb62838ca29fb5fbfbfe0ddb17", "has_facts": true, "last_take": 5, "aged_by": 4}');
create table stock__qgate_postings ("fingerprint" TEXT, "occurrence" bigint, "basis" bigint, "seq" bigint);
create table stock__qgate_raw ("qgate_entry_id" TEXT, "id" BLOB, "qty" BLOB);
insert into stock__qgate_raw values
('q8edf1951038f2375','D','94');
create table stock__qgate_reasons ("take" bigint, "is_warning" bigint, "row_count" bigint, "reason" TEXT);
insert into stock__qgate_reasons values
(1,0,3,'qty_range'),
(2,0,2,'qty_range'),
(3,0,2,'qty_range'),
(5,0,2,'qty_range');
create table stock__qgate_runs ("run" bigint, "clock" bigint, "state" TEXT, "started_at" TEXT, "finished_at" TEXT);
insert into stock__qgate_runs values
(1,1,'succeeded','2026-01-01 12:00:00.217052+00:00','2026-01-01 12:00:00.325035+00:00'),
(2,2,'succeeded','2026-02-10 12:00:00.157001+00:00','2026-02-10 12:00:00.295828+00:00'),
(3,3,'stopped','2026-03-02 12:00:12.289117+00:00','2026-03-02 12:00:12.435738+00:00'),
(4,4,'stopped','2026-03-02 12:00:12.765248+00:00','2026-03-02 12:00:12.877672+00:00');
CREATE INDEX "costs__qgate_52609e00" on "costs__qgate_postings" (fingerprint);
CREATE INDEX "costs__qgate_batches_1" on "costs__qgate_batches" (seq, take);
CREATE INDEX "costs__qgate_batches_2" on "costs__qgate_batches" (take);
CREATE INDEX "costs__qgate_batches_3" on "costs__qgate_batches" (state);
CREATE INDEX "costs__qgate_corrections_1" on "costs__qgate_corrections" (qgate_entry_id);
CREATE INDEX "costs__qgate_corrections_2" on "costs__qgate_corrections" (qgate_fingerprint);
CREATE INDEX "costs__qgate_entries_1" on "costs__qgate_entries" (entry_id);
CREATE INDEX "costs__qgate_entries_2" on "costs__qgate_entries" (fingerprint);
CREATE INDEX "costs__qgate_entries_3" on "costs__qgate_entries" (row_key);
CREATE INDEX "costs__qgate_entries_4" on "costs__qgate_entries" (is_open, since, seq, row_index, entry_id);
CREATE INDEX "costs__qgate_entries_5" on "costs__qgate_entries" (closed_at);
CREATE INDEX "costs__qgate_events_1" on "costs__qgate_events" (entry_id);
CREATE INDEX "costs__qgate_raw_1" on "costs__qgate_raw" (qgate_entry_id);
CREATE INDEX "costs__qgate_reasons_1" on "costs__qgate_reasons" (take);
CREATE INDEX "costs__qgate_runs_1" on "costs__qgate_runs" (run);
CREATE INDEX "costs__qgate_runs_2" on "costs__qgate_runs" (clock);
CREATE INDEX "fees__qgate_52609e00" on "fees__qgate_postings" (fingerprint);
CREATE INDEX "fees__qgate_batches_1" on "fees__qgate_batches" (seq, take);
CREATE INDEX "fees__qgate_batches_2" on "fees__qgate_batches" (take);
CREATE INDEX "fees__qgate_batches_3" on "fees__qgate_batches" (state);
CREATE INDEX "fees__qgate_corrections_1" on "fees__qgate_corrections" (qgate_entry_id);
CREATE INDEX "fees__qgate_corrections_2" on "fees__qgate_corrections" (qgate_fingerprint);
CREATE INDEX "fees__qgate_entries_1" on "fees__qgate_entries" (entry_id);
CREATE INDEX "fees__qgate_entries_2" on "fees__qgate_entries" (fingerprint);
CREATE INDEX "fees__qgate_entries_3" on "fees__qgate_entries" (row_key);
CREATE INDEX "fees__qgate_entries_4" on "fees__qgate_entries" (is_open, since, seq, row_index, entry_id);
CREATE INDEX "fees__qgate_entries_5" on "fees__qgate_entries" (closed_at);
CREATE INDEX "fees__qgate_entries_expiry" on "fees__qgate_entries" (is_open, held_until, created_at, since, seq, row_index, entry_id);
CREATE INDEX "fees__qgate_events_1" on "fees__qgate_events" (entry_id);
CREATE INDEX "fees__qgate_raw_1" on "fees__qgate_raw" (qgate_entry_id);
CREATE INDEX "fees__qgate_reasons_1" on "fees__qgate_reasons" (take);
CREATE INDEX "fees__qgate_runs_1" on "fees__qgate_runs" (run);
CREATE INDEX "fees__qgate_runs_2" on "fees__qgate_runs" (clock);
CREATE INDEX "orders_fact__qgate_939140d6" on "orders_fact" ("id");
CREATE INDEX "orders_fact__qgate_batches_1" on "orders_fact__qgate_batches" (seq, take);
CREATE INDEX "orders_fact__qgate_batches_2" on "orders_fact__qgate_batches" (take);
CREATE INDEX "orders_fact__qgate_batches_3" on "orders_fact__qgate_batches" (state);
CREATE INDEX "orders_fact__qgate_corrections_1" on "orders_fact__qgate_corrections" (qgate_entry_id);
CREATE INDEX "orders_fact__qgate_corrections_2" on "orders_fact__qgate_corrections" (qgate_fingerprint);
CREATE INDEX "orders_fact__qgate_entries_1" on "orders_fact__qgate_entries" (entry_id);
CREATE INDEX "orders_fact__qgate_entries_2" on "orders_fact__qgate_entries" (fingerprint);
CREATE INDEX "orders_fact__qgate_entries_3" on "orders_fact__qgate_entries" (row_key);
CREATE INDEX "orders_fact__qgate_entries_4" on "orders_fact__qgate_entries" (is_open, since, seq, row_index, entry_id);
CREATE INDEX "orders_fact__qgate_entries_5" on "orders_fact__qgate_entries" (closed_at);
CREATE INDEX "orders_fact__qgate_events_1" on "orders_fact__qgate_events" (entry_id);
CREATE INDEX "orders_fact__qgate_raw_1" on "orders_fact__qgate_raw" (qgate_entry_id);
CREATE INDEX "orders_fact__qgate_reasons_1" on "orders_fact__qgate_reasons" (take);
CREATE INDEX "orders_fact__qgate_runs_1" on "orders_fact__qgate_runs" (run);
CREATE INDEX "orders_fact__qgate_runs_2" on "orders_fact__qgate_runs" (clock);
CREATE INDEX "stock__qgate_939140d6" on "stock" ("id");
CREATE INDEX "stock__qgate_batches_1" on "stock__qgate_batches" (seq, take);
CREATE INDEX "stock__qgate_batches_2" on "stock__qgate_batches" (take);
CREATE INDEX "stock__qgate_batches_3" on "stock__qgate_batches" (state);
CREATE INDEX "stock__qgate_corrections_1" on "stock__qgate_corrections" (qgate_entry_id);
CREATE INDEX "stock__qgate_corrections_2" on "stock__qgate_corrections" (qgate_fingerprint);
CREATE INDEX "stock__qgate_entries_1" on "stock__qgate_entries" (entry_id);
CREATE INDEX "stock__qgate_entries_2" on "stock__qgate_entries" (fingerprint);
CREATE INDEX "stock__qgate_entries_3" on "stock__qgate_entries" (row_key);
CREATE INDEX "stock__qgate_entries_4" on "stock__qgate_entries" (is_open, since, seq, row_index, entry_id);
CREATE INDEX "stock__qgate_entries_5" on "stock__qgate_entries" (closed_at);
CREATE INDEX "stock__qgate_entries_expiry" on "stock__qgate_entries" (is_open, held_until, created_at, since, seq, row_index, entry_id);
CREATE INDEX "stock__qgate_events_1" on "stock__qgate_events" (entry_id);
CREATE INDEX "stock__qgate_raw_1" on "stock__qgate_raw" (qgate_entry_id);
CREATE INDEX "stock__qgate_reasons_1" on "stock__qgate_reasons" (take);
CREATE INDEX "stock__qgate_runs_1" on "stock__qgate_runs" (run);
CREATE INDEX "stock__qgate_runs_2" on "stock__qgate_runs" (clock);
