select a, t.b as "c", count(*) from t inner join u on t.id = u.id where a between 1 and 5 group by a having sum(b) > 2
select distinct cast(a as int), b || 'x' from (select * from "t") as s where not a is null or b in (1, 2.5, ?)
select * from t where exists (select 1 from u) union all select * from v
select * from t left join u on true except select -1, (2 + 3) * 4 / 5 from w
insert into t (a, b) values (1, 'one'), ($1, null) on conflict do nothing
explain update t set a = a + 1, b = 'b' where c <> 3
delete from t where a >= 1.5e3 option (vtable_max_rows = 10)
create table t (a int not null, b text null, primary key (a)) using memtx distributed by (a)
create user "bob" with password 'secret' using md5
grant read on table t to "bob"
drop table t
